// Runs a WebAssembly program that prints through the import `host.put`, one byte at a time.
const fs = require("node:fs");

/** @type {number[]} */
const output = [];
const host = { put: (/** @type {number} */ byte) => output.push(byte) };
const program = new WebAssembly.Module(fs.readFileSync(process.argv[2]));
try {
  process.exitCode = new WebAssembly.Instance(program, { host }).exports.main(0, 0);
} finally {
  process.stdout.write(Buffer.from(output));
}
