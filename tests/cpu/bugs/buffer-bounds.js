import { range } from "../../support/runtimes.js";
import { floats, words } from "../support/planted.js";
import { OUT, OUT_WORDS, WORDS, X, main, wgsl } from "../support/wgsl.js";

export const BUFFER_BOUNDS = {
  "no guard for the spare threads of the last workgroup": {
    wgsl: wgsl`${OUT}
      ${main(64)} {
        out[id.x] = f32(id.x); // <- fault
      }`,
    mend: { "out[id.x] = f32(id.x);": "if id.x < arrayLength(&out) { out[id.x] = f32(id.x); }" },
    args: (gpu) => ({ out: gpu.empty("f32", 100) }),
    grid: { threads: 100 },
    expected: range(100),
    fault: { variable: "out", length: 100 },
  },
  "a guard that lets one thread too many through": {
    wgsl: wgsl`${OUT}
      ${main(64)} {
        if id.x > arrayLength(&out) { return; }
        out[id.x] = 1; // <- fault
      }`,
    mend: { "id.x > ": "id.x >= " },
    args: (gpu) => ({ out: gpu.empty("f32", 70) }),
    grid: { threads: 70 },
    expected: range(70, () => 1),
    fault: { variable: "out", index: 70, length: 70, thread: [70, 0, 0] },
  },
  "an unsigned left neighbour that wraps below zero": {
    wgsl: wgsl`${X} ${OUT}
      ${main(4)} {
        let left = x[max(id.x - 1, 0)]; // <- fault
        out[id.x] = x[id.x] - left;
      }`,
    mend: { "max(id.x - 1, 0)": "max(id.x, 1) - 1" },
    args: floats([1, 4, 9, 16], 4),
    grid: { threads: 4 },
    expected: [0, 3, 5, 7],
    fault: { variable: "x", index: 2 ** 32 - 1, length: 4, thread: [0, 0, 0] },
  },
  "a ring buffer that takes the remainder of a negative number": {
    wgsl: wgsl`${X} ${OUT}
      ${main(4)} {
        out[id.x] = x[(i32(id.x) - 1) % 4]; // <- fault
      }`,
    mend: { "- 1": "+ 3" },
    args: floats([1, 2, 3, 4], 4),
    grid: { threads: 4 },
    expected: [4, 1, 2, 3],
    fault: { variable: "x", index: -1, length: 4, thread: [0, 0, 0] },
  },
  "a histogram whose largest value falls past the last bin": {
    wgsl: wgsl`${X}
      var<storage, read_write> out: array<atomic<u32>>;
      ${main(4)} {
        let bin = u32(x[id.x] * 4);
        atomicAdd(&out[bin], 1); // <- fault
      }`,
    mend: { "u32(x[id.x] * 4)": "min(u32(x[id.x] * 4), 3)" },
    args: (gpu) => ({ x: gpu.from([0, 0.3, 1, 0.8]), out: gpu.zeros("u32", 4) }),
    grid: { threads: 4 },
    expected: [1, 1, 0, 2],
    fault: { variable: "out", index: 4, length: 4, thread: [2, 0, 0] },
  },
  "a transpose that takes the wrong side as its stride": {
    wgsl: wgsl`${X} ${OUT}
      const ROWS = 2u;
      const COLUMNS = 3u;
      ${main(3, 2)} {
        out[id.x * COLUMNS + id.y] = // <- fault
          x[id.y * COLUMNS + id.x];
      }`,
    mend: { "id.x * COLUMNS": "id.x * ROWS" },
    args: floats(range(6), 6),
    grid: { threads: [3, 2] },
    expected: [0, 3, 1, 4, 2, 5],
    fault: { variable: "out", length: 6 },
  },
  "a guard that counts floats where the array has vectors": {
    wgsl: wgsl`var<uniform> floats: u32;
      var<storage, read_write> out: array<vec4f>;
      ${main(3)} {
        if id.x >= floats { return; }
        out[id.x] = vec4f(2); // <- fault
      }`,
    mend: { "id.x >= floats": "4 * id.x >= floats" },
    args: (gpu) => ({ floats: 8, out: gpu.empty("f32", 8) }),
    grid: { threads: 2 },
    expected: range(8, () => 2),
    fault: { variable: "out", index: 2, length: 2, thread: [2, 0, 0] },
  },
  "a gather that follows the marker for no element": {
    wgsl: wgsl`${X} ${OUT}
      var<storage> parents: array<i32>;
      ${main(3)} {
        let parent = parents[id.x];
        out[id.x] = select(0, x[parent], parent >= 0); // <- fault
      }`,
    mend: { "x[parent]": "x[max(parent, 0)]" },
    args: (gpu) => ({ ...floats([5, 6, 7], 3)(gpu), parents: [2, -1, 0] }),
    grid: { threads: 3 },
    expected: [7, 0, 5],
    fault: { variable: "x", index: -1, length: 3, thread: [1, 0, 0] },
  },
  "an append to a list that is full": {
    wgsl: wgsl`struct List { count: atomic<u32>, items: array<u32> }
      var<storage, read_write> out: List;
      ${main(4)} {
        let slot = atomicAdd(&out.count, 1);
        out.items[slot] = 7; // <- fault
      }`,
    mend: { "out.items[slot] = 7;": "if slot < arrayLength(&out.items) { out.items[slot] = 7; }" },
    args: (gpu) => ({ out: gpu.zeros("u32", 4) }),
    grid: { threads: 4 },
    expected: [4, 7, 7, 7],
    fault: { variable: "out", index: 3, length: 3 },
  },
  "sparse rows whose offsets lack the final end": {
    wgsl: wgsl`${WORDS} ${OUT_WORDS}
      ${main(3)} {
        let end = x[id.x + 1]; // <- fault
        out[id.x] = max(end, x[id.x]) - x[id.x];
      }`,
    args: (gpu, isMended) => words(isMended ? [0, 2, 3, 7] : [0, 2, 3], 3)(gpu),
    grid: { threads: 3 },
    expected: [2, 1, 4],
    fault: { variable: "x", index: 3, length: 3, thread: [2, 0, 0] },
  },
  "a read past a view that stays inside its buffer": {
    wgsl: wgsl`${X} ${OUT}
      ${main(1)} {
        for (var i = 0u; i <= arrayLength(&x); i++) {
          out[0] += x[i]; // <- fault
        }
      }`,
    mend: { "<=": "<" },
    args: (gpu) => ({ x: gpu.from(range(200)).view(64, 3), out: gpu.zeros("f32", 1) }),
    grid: { threads: 1 },
    expected: [64 + 65 + 66],
    fault: { variable: "x", index: 3, length: 3 },
  },
  "a filter with more taps than its uniform holds": {
    wgsl: wgsl`struct Filter { taps: array<vec4f, 2>, count: u32 }
      var<uniform> blur: Filter;
      ${OUT}
      ${main(1)} {
        for (var i = 0u; i < blur.count; i++) {
          out[0] += blur.taps[i].x; // <- fault
        }
      }`,
    mend: { "taps[i].x": "taps[i / 4][i % 4]" },
    args: (gpu) => ({ blur: { taps: range(8, (i) => i + 1), count: 3 }, out: gpu.zeros("f32", 1) }),
    grid: { threads: 1 },
    expected: [6],
    fault: { variable: "blur", index: 2, length: 2 },
  },
};
