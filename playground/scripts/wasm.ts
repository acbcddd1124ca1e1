// Builds the WebAssembly module into the binding, with whichever Rust can.

import { spawnSync } from "node:child_process";
import { copyFileSync, existsSync, mkdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { gzipSync } from "node:zlib";

const TARGET = "wasm32-unknown-unknown";
const root = resolve(import.meta.dirname, "..");
const crate = join(root, "wasm");

function output(command: string, ...args: string[]): string | undefined {
  const result = spawnSync(command, args, { encoding: "utf8" });
  return result.status === 0 ? result.stdout.trim() : undefined;
}

function fail(message: string): never {
  console.error(message);
  process.exit(1);
}

/** The command that runs a cargo with the target's standard library, and its first arguments. */
function findCargo(): [string, ...string[]] {
  const library = output("rustc", "--print", "target-libdir", "--target", TARGET);
  if (library !== undefined && existsSync(library)) return ["cargo"];
  if (process.platform === "linux" && output("micromamba", "--version") !== undefined) {
    return [resolve(root, "../.ci/toolchain"), "cargo"];
  }
  return fail(
    `The playground needs Rust 1.94 or later for WebAssembly: rustup target add ${TARGET}`,
  );
}

const [command, ...prefix] = findCargo();
const build = ["build", "--release", "--target-dir", "target"];
// Flags in the environment would replace those of wasm/.cargo/config.toml, and turn SIMD off.
const env = { ...process.env, RUSTFLAGS: undefined, CARGO_ENCODED_RUSTFLAGS: undefined };
if (spawnSync(command, [...prefix, ...build], { cwd: crate, env, stdio: "inherit" }).status !== 0) {
  fail("The WebAssembly module did not build.");
}

const module = join(root, "binding/dist/ragdoll.wasm");
mkdirSync(join(root, "binding/dist"), { recursive: true });
copyFileSync(join(crate, "target", TARGET, "release/ragdoll_wasm.wasm"), module);
const kibibytes = gzipSync(readFileSync(module), { level: 9 }).length / 1024;
console.log(`ragdoll.wasm is ${kibibytes.toFixed(0)} KiB gzipped`);
