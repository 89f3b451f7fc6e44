// Usage: node run-wasi.mjs PROGRAM [ARGUMENT...]
// Runs a WebAssembly program, which may read the project's tests folder.
import { readFileSync } from "node:fs";
import process from "node:process";
import { fileURLToPath, URL } from "node:url";
import { WASI } from "node:wasi";

const args = process.argv.slice(2);
const tests = fileURLToPath(new URL("../tests", import.meta.url));
const wasi = new WASI({ version: "preview1", args, preopens: { [tests]: tests }, returnOnExit: true });
const { instance } = await WebAssembly.instantiate(readFileSync(args[0]), {
    wasi_snapshot_preview1: wasi.wasiImport,
});
process.exitCode = wasi.start(instance);
