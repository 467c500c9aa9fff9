// Reads a JSON list of WGSL texts, and writes the list of Tint's errors for each.
import { createRequire } from "node:module";
import { text } from "node:stream/consumers";
import { pathToFileURL } from "node:url";

const entry = createRequire(process.argv[2]).resolve("webgpu");
const gpu = (await import(pathToFileURL(entry))).create(["backend=null"]);
const device = await (await gpu.requestAdapter()).requestDevice();
const results = [];
for (const code of JSON.parse(await text(process.stdin))) {
  device.pushErrorScope("validation");
  const { messages } = await device.createShaderModule({ code }).getCompilationInfo();
  const error = await device.popErrorScope();
  const notes = [...messages].map((each) => [each.lineNum, `${each.type}: ${each.message}`]);
  results.push(error ? (notes.length ? notes : [[0, error.message]]) : []);
}
// Dawn keeps the event loop alive.
process.stdout.write(JSON.stringify(results), () => process.exit(0));
