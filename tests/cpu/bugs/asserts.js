import { OUT, OUT_WORDS, WORDS, X, main, wgsl } from "../support/wgsl.js";

export const BROKEN_ASSERTS = {
  "a search of keys that are not sorted": {
    wgsl: wgsl`${WORDS} ${OUT_WORDS}
      ${main(3)} {
        // @assert(x[id.x] <= x[id.x + 1]) <- fault
        if x[id.x] < 25 && x[id.x + 1] >= 25 { out[0] = id.x; }
      }`,
    args: (gpu, isMended) => ({ x: gpu.from([10, 20, 30, isMended ? 40 : 5], "u32"), out: gpu.zeros("u32", 1) }),
    grid: { threads: 3 },
    expected: [1],
    fault: { thread: [2, 0, 0] },
  },
  "a column that runs into the next row, inside the buffer": {
    wgsl: wgsl`${X} ${OUT}
      fn at(row: u32, column: u32) -> f32 {
        // @assert(row < 2 && column < 2) <- fault
        return x[row * 2 + column];
      }
      ${main(2)} { out[id.x] = at(0, id.x + 1); }`,
    mend: { "id.x + 1": "(id.x + 1) % 2" },
    args: (gpu) => ({ x: gpu.from([1, 2, 3, 4]), out: gpu.empty("f32", 2) }),
    grid: { threads: 2 },
    expected: [2, 1],
    fault: { thread: [1, 0, 0] },
  },
  "weights that do not add up to one, at the end of a function": {
    wgsl: wgsl`${X} ${OUT}
      ${main(1)} {
        for (var k = 1; k < 3; k++) { out[0] += x[k]; }
        // @assert(abs(out[0] - 1) < 1e-6) <- fault
      }`,
    mend: { "k = 1": "k = 0" },
    args: (gpu) => ({ x: gpu.from([0.25, 0.5, 0.25]), out: gpu.zeros("f32", 1) }),
    grid: { threads: 1 },
    expected: [1],
  },
  "a key that overflows the field it is packed into, in a loop": {
    wgsl: wgsl`${WORDS} ${OUT_WORDS}
      const BITS = 4u;
      ${main(1)} {
        for (var k = 0u; k < 2; k++) {
          // @assert(x[k] < (1u << BITS)) <- fault
          out[0] |= x[k] << (BITS * k);
        }
      }`,
    mend: { "BITS = 4u": "BITS = 8u" },
    args: (gpu) => ({ x: gpu.from([3, 16], "u32"), out: gpu.zeros("u32", 1) }),
    grid: { threads: 1 },
    expected: [0x1003],
  },
};
