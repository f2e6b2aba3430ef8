import { writeFileSync } from "node:fs";
import { join } from "node:path";
import * as esbuild from "esbuild";
import { Failure } from "../lib/command.js";
import { root } from "../lib/paths.js";

const OPENING = `import { TextDecoder, TextEncoder } from "#glue-text";
export function newGlue(queueMicrotask) {`;

/**
 * The CPU build has all exports of the main one, so the face is written against the main one's types. What `initSync`
 * gives differs between the builds, so only its memory is declared.
 * @param {string} name
 */
const declarationOf = (name) => `type Exports = Omit<typeof import("./${name}.js"), "default" | "initSync">;
type Start = { initSync(options: { module: WebAssembly.Module }): { memory: WebAssembly.Memory } };
/** A fresh copy of wasm-bindgen's glue, for one wasm instance. Rust's futures run on \`queueMicrotask\`. */
export function newGlue(queueMicrotask: (task: () => void) => void): Exports & Start;
`;

/**
 * Makes `#wasm-glue` or `#cpu-glue`. wasm-bindgen's glue keeps its one wasm instance in module variables, and every
 * runtime needs an instance of its own, so the glue becomes the body of a function. The function's parameter
 * shadows the global `queueMicrotask`, which a test runner's fake timers replace.
 * @param {import("../lib/settings.js").WasmBuild} build
 */
export async function wrapGlue({ outDir, outName }) {
  await esbuild
    .build({
      absWorkingDir: root,
      entryPoints: [join(outDir, `${outName}.js`)],
      outfile: join(outDir, "glue.js"),
      bundle: true,
      target: "es2022",
      format: "iife",
      globalName: "glue",
      banner: { js: OPENING },
      footer: { js: "return glue;\n}" },
    })
    .catch(() => {
      throw new Failure("could not bundle wasm-bindgen's glue");
    });
  writeFileSync(join(outDir, "glue.d.ts"), declarationOf(outName));
}
