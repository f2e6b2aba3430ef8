import { range } from "../../support/runtimes.js";
import { floats, words } from "../support/planted.js";
import { OUT, OUT_WORDS, WORDS, X, main, wgsl } from "../support/wgsl.js";

export const LOCAL_BOUNDS = {
  "a tile with room for only one side of its halo": {
    wgsl: wgsl`${X} ${OUT}
      var<workgroup> tile: array<f32, 5>;
      ${main(4)} {
        tile[lane + 1] = x[lane];
        workgroupBarrier();
        let right = tile[lane + 2]; // <- fault
        out[lane] = tile[lane] + right;
      }`,
    mend: { "f32, 5": "f32, 6" },
    args: floats([1, 2, 3, 4], 4),
    grid: { threads: 4 },
    expected: [2, 4, 6, 3],
    fault: { variable: "tile", index: 5, length: 5, thread: [3, 0, 0] },
  },
  "a tile that is indexed by the global id": {
    wgsl: wgsl`${X} ${OUT}
      var<workgroup> tile: array<f32, 4>;
      ${main(4)} {
        tile[id.x] = x[id.x]; // <- fault
        workgroupBarrier();
        out[id.x] = tile[3 - lane];
      }`,
    mend: { "tile[id.x]": "tile[lane]" },
    args: floats(range(8), 8),
    grid: { threads: 8 },
    expected: [3, 2, 1, 0, 7, 6, 5, 4],
    fault: { variable: "tile", length: 4 },
  },
  "an inner index that runs into the next row of a tile": {
    wgsl: wgsl`${OUT}
      var<workgroup> tile: array<array<f32, 2>, 3>;
      ${main(1)} {
        for (var column = 0; column < 3; column++) {
          tile[0][column] = 1; // <- fault
        }
        out[0] = tile[0][1] + tile[1][0];
      }`,
    mend: { "column < 3": "column < 2" },
    args: (gpu) => ({ out: gpu.empty("f32", 1) }),
    grid: { threads: 1 },
    expected: [1],
    fault: { variable: "tile", index: 2, length: 2 },
  },
  "a traversal's stack that overflows, behind a pointer": {
    wgsl: wgsl`${WORDS} ${OUT_WORDS}
      alias Stack = array<u32, 3>;
      fn push(to: ptr<function, Stack>, depth: u32, node: u32) {
        (*to)[depth] = node; // <- fault
      }
      ${main(2)} {
        var stack: Stack;
        for (var depth = 0u; depth < x[id.x]; depth++) { push(&stack, depth, depth + 10); }
        out[id.x] = stack[1];
      }`,
    mend: { "u32, 3": "u32, 4" },
    args: words([2, 4], 2),
    grid: { threads: 2 },
    expected: [11, 11],
    fault: { variable: "stack", index: 3, length: 3, thread: [1, 0, 0] },
  },
  "a next axis that does not wrap around a vector": {
    wgsl: wgsl`${OUT}
      ${main(3)} {
        var extent = vec3f(1, 2, 3);
        out[id.x] = extent[id.x + 1]; // <- fault
      }`,
    mend: { "id.x + 1": "(id.x + 1) % 3" },
    args: (gpu) => ({ out: gpu.empty("f32", 3) }),
    grid: { threads: 3 },
    expected: [2, 3, 1],
    fault: { variable: "extent", index: 3, length: 3, thread: [2, 0, 0] },
  },
  "a matrix that is indexed by row first": {
    wgsl: wgsl`var<uniform> turn: mat2x3f;
      ${OUT}
      ${main(3)} {
        out[id.x] = turn[id.x][1]; // <- fault
      }`,
    mend: { "[id.x][1]": "[1][id.x]" },
    args: (gpu) => ({ turn: range(6), out: gpu.empty("f32", 3) }),
    grid: { threads: 3 },
    expected: [3, 4, 5],
    fault: { variable: "turn", index: 2, length: 2, thread: [2, 0, 0] },
  },
  "a table of values that is looked up from 1": {
    wgsl: wgsl`${WORDS} ${OUT_WORDS}
      ${main(2)} {
        let days = array(31u, 28u, x[0] + 30);
        out[id.x] = days[x[id.x]]; // <- fault
      }`,
    mend: { "x[id.x]": "x[id.x] - 1" },
    args: words([1, 3], 2),
    grid: { threads: 2 },
    expected: [31, 31],
    fault: { variable: undefined, index: 3, length: 3, thread: [1, 0, 0] },
  },
};
