import { defineConfig } from "vite";

export default defineConfig({
  // The built page works in any folder of any site.
  base: "./",
  build: { chunkSizeWarningLimit: 1000 },
  server: { watch: { ignored: ["**/wasm/**"] } },
});
