// Prints what golden_hashes returns: `node run.js golden.wasm`.
const bytes = require("fs").readFileSync(process.argv[2]);
const { golden_hashes, memory } = new WebAssembly.Instance(new WebAssembly.Module(bytes)).exports;
const start = golden_hashes();
const text = new Uint8Array(memory.buffer, start);
process.stdout.write(Buffer.from(text.subarray(0, text.indexOf(0))).toString());
