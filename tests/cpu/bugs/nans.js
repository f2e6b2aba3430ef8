import { floats } from "../support/planted.js";
import { OUT, X, main, wgsl } from "../support/wgsl.js";

export const NANS = {
  "a softmax that does not subtract its maximum": {
    wgsl: wgsl`${X} ${OUT}
      ${main(2)} {
        let shift = 0.0;
        let total = exp(x[0] - shift) + exp(x[1] - shift);
        let share = exp(x[id.x] - shift) / total; // <- fault
        out[id.x] = round(100 * share);
      }`,
    mend: { "0.0": "max(x[0], x[1])" },
    args: floats([200, 200], 2),
    grid: { threads: 2 },
    expected: [50, 50],
  },
  "the mean of an empty cluster": {
    wgsl: wgsl`${X} ${OUT}
      ${main(2)} {
        let count = x[2 * id.x + 1];
        let mean = x[2 * id.x] / count; // <- fault
        out[id.x] = round(mean + 1);
      }`,
    mend: { "/ count": "/ max(count, 1)" },
    args: floats([6, 2, 0, 0], 2),
    grid: { threads: 2 },
    expected: [4, 1],
    fault: { thread: [1, 0, 0] },
  },
  "the root of a variance that rounding made negative": {
    wgsl: wgsl`${X} ${OUT}
      ${main(1)} {
        let variance = x[1] - x[0] * x[0];
        out[0] = sqrt(variance); // <- fault
      }`,
    mend: { "sqrt(variance)": "sqrt(max(variance, 0))" },
    args: floats([3, 8.999999], 1),
    grid: { threads: 1 },
    expected: [0],
  },
  "an entropy that multiplies zero by its logarithm": {
    wgsl: wgsl`${X} ${OUT}
      ${main(2)} {
        let bits = -log2(x[id.x]);
        let term = x[id.x] * bits; // <- fault
        out[id.x] = round(100 * term);
      }`,
    mend: { "log2(x[id.x])": "log2(max(x[id.x], 1e-30))" },
    args: floats([0.5, 0], 2),
    grid: { threads: 2 },
    expected: [50, 0],
    fault: { thread: [1, 0, 0] },
  },
  "the direction from a particle to itself": {
    wgsl: wgsl`${X} ${OUT}
      ${main(2)} {
        let apart = vec2(x[1] - x[id.x], 0);
        let direction = normalize(apart); // <- fault
        out[id.x] = round(direction.x);
      }`,
    mend: { "normalize(apart)": "apart / max(length(apart), 1e-6)" },
    args: floats([1, 5], 2),
    grid: { threads: 2 },
    expected: [1, 0],
    fault: { thread: [1, 0, 0] },
  },
};
