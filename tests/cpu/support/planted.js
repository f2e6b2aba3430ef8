// Runs a planted bug, or its mended twin. The tables in ../bugs hold objects with these fields:
//
//   wgsl      The kernel with the bug. "<- fault" marks the line that must be named, or both lines of a race.
//   args      Makes the arguments, and is told whether they are for the twin. The result is always `out`.
//   grid      The grid, and `mendedGrid` the twin's if it differs.
//   mend      The replacements that turn the text into the twin's.
//   expected  What the twin leaves in `out`.
//   fault     Fields that the fault must have, whatever the order of the threads.
//   options   Options for `cpu`.
import { assert } from "chai";

/** The usual `args`: `x` holds the values, and `out` that many zeros. */
export const floats = (values, length) => (gpu) => ({ x: gpu.from(values), out: gpu.zeros("f32", length) });
export const words = (values, length) => (gpu) => ({ x: gpu.from(values, "u32"), out: gpu.zeros("u32", length) });

export function textOf({ wgsl, mend = {} }, isMended) {
  if (!isMended) return wgsl;
  return Object.entries(mend).reduce((text, [wrong, right]) => {
    assert.lengthOf(text.split(wrong), 2, `"${wrong}" must occur once`);
    return text.replace(wrong, () => right);
  }, wgsl);
}

export async function outputOf(gpu, bug, isMended) {
  const args = bug.args(gpu, isMended);
  gpu.kernel(textOf(bug, isMended), { label: "planted" }).launch(args, (isMended && bug.mendedGrid) || bug.grid);
  const data = await args.out.read();
  // Every texture that a table writes holds one u32 for each texel.
  return [...(args.out.format ? new Uint32Array(data.buffer, data.byteOffset, data.length / 4) : data)];
}
