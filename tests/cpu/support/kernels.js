// Kernels that several files launch.
import { OUT, X, main, markedLine, wgsl } from "./wgsl.js";

export const SHIFT = wgsl`${X} ${OUT}
  var<uniform> by: u32;
  ${main(4)} {
    if id.x < arrayLength(&out) {
      out[id.x] = x[id.x + by]; // <- fault
    }
  }`;

/** Copies `x` from its element `by` on. Unless that is 0, the last threads read past its end. */
export function shifted(gpu, x, by, out = gpu.empty("f32", x.length)) {
  gpu.kernel(SHIFT, { label: "shift" }).launch({ x, by, out }, { threads: x.length });
  return out;
}

/** A buffer that carries `OVERRUN`. */
export const overrun = (gpu) => shifted(gpu, gpu.from([1, 2, 3, 4]), 1);

export const OVERRUN = {
  kind: "out-of-bounds",
  kernel: "shift",
  line: markedLine(SHIFT),
  thread: [3, 0, 0],
  variable: "x",
  index: 4,
  length: 4,
};

/** Runs a kernel whose only binding is `out`, and reads that. */
export function run(gpu, text, out = gpu.zeros("f32", 4), grid = { workgroups: 1 }) {
  gpu.kernel(text).launch({ out }, grid);
  return out.read();
}
