// node verdicts.mjs MODULE CASE...
import { readFileSync } from "node:fs";

const [module, ...cases] = process.argv.slice(2);
const { exports } = (await WebAssembly.instantiate(readFileSync(module), {})).instance;
for (const bytes of cases.map((file) => readFileSync(file))) {
  new Uint8Array(exports.memory.buffer).set(bytes, exports.case_address());
  console.log(exports.verdict_on_case(bytes.length));
}
