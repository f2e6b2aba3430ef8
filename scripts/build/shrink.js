import { readFileSync, writeFileSync } from "node:fs";
import { Failure, runNodeTool } from "../lib/command.js";
import { settings } from "../lib/settings.js";
import { placesBySimilarity } from "./function-order.js";
import { withShortNames } from "./short-names.js";
import { uniformCode } from "./uniform-code.js";
import { functionBodies, withBodiesRewritten, withFunctionNames } from "./wasm-format.js";

/** Rewrites wasm-bindgen's output to gzip smaller. @param {string} wasmFile @param {string} glueFile */
export function shrink(wasmFile, glueFile) {
  const wasmOpt = (/** @type {string[]} */ ...flags) =>
    runNodeTool("wasm-opt", [wasmFile, ...flags, "--strip-debug", "--strip-producers", "--output", wasmFile]);
  wasmOpt(...settings.shrink.wasmOptFlags);

  // wasm-opt takes an order only as names to sort by. The levels keep it from writing the code out less tightly.
  const optimised = readFileSync(wasmFile);
  const places = placesBySimilarity(functionBodies(withBodiesRewritten(optimised, uniformCode)));
  const names = places.map((place) => `f${String(place).padStart(6, "0")}`);
  writeFileSync(wasmFile, withFunctionNames(optimised, names));
  wasmOpt("--optimize-level=2", "--shrink-level=2", "--reorder-functions-by-name", "--strip-target-features");

  const uniform = withBodiesRewritten(readFileSync(wasmFile), uniformCode);
  const { wasm, glue } = withShortNames(uniform, readFileSync(glueFile, "utf8"));
  if (!WebAssembly.validate(wasm)) throw new Failure("shrinking left the wasm invalid");
  writeFileSync(wasmFile, wasm);
  writeFileSync(glueFile, glue);
}
