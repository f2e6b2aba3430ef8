// Short ways to write a test's kernel, and to find the lines that it marks.
import { assert } from "chai";

export const X = "var<storage> x: array<f32>;";
export const OUT = "var<storage, read_write> out: array<f32>;";
export const WORDS = "var<storage> x: array<u32>;";
export const OUT_WORDS = "var<storage, read_write> out: array<u32>;";

/** An entry point's head, on one line. Its body has `id`, `lane` and `group`. */
export const main = (...size) =>
  `@compute @workgroup_size(${size}) fn main(@builtin(global_invocation_id) id: vec3u, ` +
  "@builtin(local_invocation_index) lane: u32, @builtin(workgroup_id) group: vec3u)";

/** A template tag that numbers the bindings in order. It adds no line. */
export function wgsl(strings, ...values) {
  let binding = 0;
  const declarations = /var<(storage|uniform)|var \w+: texture/g;
  return String.raw(strings, ...values).replace(declarations, (text) => `@group(0) @binding(${binding++}) ${text}`);
}

/** The 1-based numbers of the lines that have `mark`. */
export const markedLines = (text, mark = "<- fault") =>
  text.split("\n").flatMap((line, index) => (line.includes(mark) ? [index + 1] : []));

export function markedLine(text, mark) {
  const lines = markedLines(text, mark);
  assert.lengthOf(lines, 1, "marked lines");
  return lines[0];
}
