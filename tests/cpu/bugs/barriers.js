// Chromium refuses to compile these kernels, but a browser that does not analyse uniformity runs them.
import { OUT, WORDS, X, main, wgsl } from "../support/wgsl.js";

const floats = (values) => (gpu) => ({ x: gpu.from(values), out: gpu.zeros("f32", values.length) });

export const BARRIERS = {
  "a guard that returns before the barrier": {
    wgsl: wgsl`${X} ${OUT}
      var<workgroup> tile: array<f32, 4>;
      ${main(4)} {
        let isInside = id.x < arrayLength(&x);
        if !isInside { return; }
        if isInside { tile[lane] = x[id.x]; }
        workgroupBarrier(); // <- fault
        if isInside { out[id.x] = tile[0]; }
      }`,
    mend: { "if !isInside { return; }": "" },
    args: floats([1, 2, 3, 4, 5, 6]),
    grid: { threads: 6 },
    expected: [1, 1, 1, 1, 5, 5],
  },
  "a reduction with its barrier inside the branch": {
    wgsl: wgsl`${X} ${OUT}
      var<workgroup> sums: array<f32, 4>;
      ${main(4)} {
        sums[lane] = x[lane];
        workgroupBarrier();
        for (var stride = 2u; stride > 0; stride /= 2) {
          if lane < stride { sums[lane] += sums[lane + stride]; workgroupBarrier(); } // <- fault
        }
        if lane == 0 { out[0] = sums[0]; }
      }`,
    mend: { "workgroupBarrier(); }": "} workgroupBarrier();" },
    args: floats([1, 2, 3, 4]),
    grid: { threads: 4 },
    expected: [10, 0, 0, 0],
  },
  "a strided loop that some threads leave a round early": {
    wgsl: wgsl`${X} ${OUT}
      ${main(4)} {
        for (var start = 0u; start + lane < 6; start += 4) {
          if start + lane < 6 { out[start + lane] = x[start + lane]; }
          storageBarrier(); // <- fault
        }
      }`,
    mend: { "start + lane < 6;": "start < 6;" },
    args: floats([1, 2, 3, 4, 5, 6]),
    grid: { threads: 4 },
    expected: [1, 2, 3, 4, 5, 6],
  },
  "a function with a barrier that only some threads call": {
    wgsl: wgsl`${WORDS} ${OUT}
      var<workgroup> hits: atomic<u32>;
      fn count(hit: u32) -> u32 {
        atomicAdd(&hits, hit);
        workgroupBarrier(); // <- fault
        return atomicLoad(&hits);
      }
      ${main(4)} {
        if x[lane] != 0 { out[lane] = f32(count(x[lane])); }
      }`,
    mend: { "if x[lane] != 0": "" },
    args: (gpu) => ({ x: gpu.from([1, 0, 1, 1], "u32"), out: gpu.zeros("f32", 4) }),
    grid: { threads: 4 },
    expected: [3, 3, 3, 3],
  },
  "a uniform load on the right of a short circuit": {
    wgsl: wgsl`${X} ${OUT}
      var<workgroup> limit: f32;
      ${main(4)} {
        if lane == 0 { limit = 2; }
        let isKept = x[lane] > 0 && workgroupUniformLoad(&limit) > x[lane]; // <- fault
        out[lane] = f32(isKept);
      }`,
    mend: { "x[lane] > 0 && ": "", "> x[lane];": "> x[lane] && x[lane] > 0;" },
    args: floats([1, -1, 3, 1]),
    grid: { threads: 4 },
    expected: [1, 0, 0, 1],
  },
};
