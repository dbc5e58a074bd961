// Runs a Rust program that was built for wasm32-unknown-unknown. A panic ends it with a stack trace.

import { readFileSync } from "node:fs";

Error.stackTraceLimit = 60;
const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]));
process.exitCode = instance.exports.main(0, 0);
