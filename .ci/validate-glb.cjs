// Fails if the Khronos validator finds an error in any of the GLB files named on the command line.
const { readFileSync } = require("node:fs");
const { validateBytes } = require("gltf-validator");

for (const file of process.argv.slice(2)) {
  validateBytes(new Uint8Array(readFileSync(file)), { maxIssues: 0 }).then(({ issues }) => {
    console.log(`${file}: ${issues.numErrors} errors`);
    for (const issue of issues.messages.filter(({ severity }) => severity === 0)) {
      console.log(`  ${issue.pointer}: ${issue.message}`);
      process.exitCode = 1;
    }
  });
}
