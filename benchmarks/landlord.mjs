// Usage: node landlord.mjs PACKAGE_DIRECTORY < input.json
// Prints the least processor time of three runs of landlord's simulation, or null if it refuses the list.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";

// The package is built for a bundler, which would link the module and its bindings like this.
const directory = process.argv[2];
globalThis.require = createRequire(import.meta.url);
globalThis.self = globalThis;
const source = readFileSync(join(directory, "landlord.js"), "utf8").replace(
  /^import \* as wasm .*$/m,
  "let wasm; export const link = (exports) => { wasm = exports; };",
);
const bindings = await import(`data:text/javascript,${encodeURIComponent(source)}`);
const module = new WebAssembly.Module(readFileSync(join(directory, "landlord_bg.wasm")));
bindings.link(new WebAssembly.Instance(module, { "./landlord.js": bindings }).exports);

const input = JSON.parse(readFileSync(0, "utf8"));
bindings.mtgoncurve_run({ ...input, runs: 10000 });
const times = [];
let output;
for (let run = 0; run < 3; run++) {
  const start = process.cpuUsage();
  output = bindings.mtgoncurve_run(input);
  const used = process.cpuUsage(start);
  times.push((used.user + used.system) / 1e6);
}
console.log(JSON.stringify(output.card_observations ? Math.min(...times) : null));
