import { range } from "../../support/runtimes.js";
import { OUT, OUT_WORDS, WORDS, X, main, wgsl } from "../support/wgsl.js";

export const STORAGE_RACES = {
  "a histogram with no atomics": {
    wgsl: wgsl`${WORDS} ${OUT_WORDS}
      ${main(4)} {
        out[x[id.x]] += 1; // <- fault
      }`,
    mend: { "out: array<u32>": "out: array<atomic<u32>>", "out[x[id.x]] += 1": "atomicAdd(&out[x[id.x]], 1)" },
    args: (gpu) => ({ x: gpu.from([2, 0, 1, 2], "u32"), out: gpu.zeros("u32", 3) }),
    grid: { threads: 4 },
    expected: [1, 1, 2],
    fault: { variable: "out", index: 2 },
  },
  "a stencil that works in place": {
    wgsl: wgsl`${X} ${OUT}
      ${main(4)} {
        let right = out[(id.x + 1) % 8]; // <- fault
        out[id.x] = x[id.x] + right; // <- fault
      }`,
    mend: { "right = out": "right = x" },
    args: (gpu) => ({ x: gpu.from(range(8)), out: gpu.from(range(8)) }),
    grid: { threads: 8 },
    expected: [1, 3, 5, 7, 9, 11, 13, 7],
    fault: { variable: "out" },
  },
  "a workgroup barrier where storage needs one": {
    wgsl: wgsl`${OUT}
      ${main(4)} {
        let opposite = out[3 - lane]; // <- fault
        workgroupBarrier();
        out[lane] = opposite; // <- fault
      }`,
    mend: { workgroupBarrier: "storageBarrier" },
    args: (gpu) => ({ out: gpu.from([1, 2, 3, 4]) }),
    grid: { threads: 4 },
    expected: [4, 3, 2, 1],
    fault: { variable: "out" },
  },
  "a storage barrier that is trusted across workgroups": {
    wgsl: wgsl`${OUT}
      ${main(4)} {
        let opposite = out[7 - id.x]; // <- fault
        storageBarrier();
        out[id.x] = opposite; // <- fault
      }`,
    mend: { "workgroup_size(4)": "workgroup_size(8)" },
    args: (gpu) => ({ out: gpu.from(range(8)) }),
    grid: { threads: 8 },
    expected: range(8).reverse(),
    fault: { variable: "out" },
  },
  "workgroups that all put their part in the first element": {
    wgsl: wgsl`${X} ${OUT}
      ${main(2)} {
        if lane == 0 { out[0] = x[id.x] + x[id.x + 1]; } // <- fault
      }`,
    mend: { "out[0]": "out[group.x]" },
    args: (gpu) => ({ x: gpu.from(range(6)), out: gpu.zeros("f32", 3) }),
    grid: { threads: 6 },
    expected: [1, 5, 9],
    fault: { variable: "out", index: 0 },
  },
  "rows that overlap by one element": {
    wgsl: wgsl`${OUT}
      ${main(3, 1)} {
        out[id.y * 2 + id.x] = f32(id.y + 1); // <- fault
      }`,
    mend: { "* 2": "* 3" },
    args: (gpu) => ({ out: gpu.zeros("f32", 6) }),
    grid: { threads: [3, 2] },
    expected: [1, 1, 1, 2, 2, 2],
    fault: { variable: "out", index: 2 },
  },
  "threads that pack their bytes into one word": {
    wgsl: wgsl`${WORDS} ${OUT_WORDS}
      ${main(4)} {
        let bits = x[id.x] << (8 * (id.x % 4));
        out[id.x / 4] |= bits; // <- fault
      }`,
    mend: { "out: array<u32>": "out: array<atomic<u32>>", "out[id.x / 4] |= bits": "atomicOr(&out[id.x / 4], bits)" },
    args: (gpu) => ({ x: gpu.from([1, 2, 3, 4], "u32"), out: gpu.zeros("u32", 1) }),
    grid: { threads: 4 },
    expected: [0x04030201],
    fault: { variable: "out", index: 0 },
  },
  "a transpose in place in which both threads of a pair swap": {
    wgsl: wgsl`${OUT}
      ${main(2, 2)} {
        let here = id.y * 2 + id.x;
        let there = id.x * 2 + id.y;
        if here == there { return; }
        let kept = out[here]; out[here] = out[there]; out[there] = kept; // <- fault
      }`,
    mend: { "here == there": "here >= there" },
    args: (gpu) => ({ out: gpu.from([1, 2, 3, 4]) }),
    grid: { threads: [2, 2] },
    expected: [1, 3, 2, 4],
    fault: { variable: "out" },
  },
  "a last workgroup that adds up parts which only an atomic counter announces": {
    wgsl: wgsl`${OUT_WORDS}
      var<storage, read_write> parts: array<u32>;
      var<storage, read_write> done: atomic<u32>;
      ${main(1)} {
        parts[group.x] = group.x + 1; // <- fault
        storageBarrier();
        if atomicAdd(&done, 1) == 2 {
          out[0] = parts[0] + parts[1] + parts[2]; // <- fault
        }
      }`,
    mend: {
      "out: array<u32>": "out: array<atomic<u32>>",
      "storageBarrier();": "atomicAdd(&out[0], parts[group.x]);",
      "out[0] = parts[0] + parts[1] + parts[2];": "",
    },
    args: (gpu) => ({ out: gpu.zeros("u32", 1), parts: gpu.zeros("u32", 3), done: gpu.zeros("u32", 1) }),
    grid: { workgroups: 3 },
    expected: [6],
    fault: { variable: "parts" },
  },
  "a particle that reads a neighbour's position while that one moves": {
    wgsl: wgsl`struct Particle { position: f32, before: f32 }
      var<storage, read_write> out: array<Particle>;
      ${main(2)} {
        let pull = out[1 - id.x].position; // <- fault
        out[id.x].position += pull; // <- fault
      }`,
    mend: { "[1 - id.x].position": "[1 - id.x].before" },
    args: (gpu) => ({ out: gpu.from([1, 1, 5, 5]) }),
    grid: { threads: 2 },
    expected: [6, 1, 6, 5],
    fault: { variable: "out" },
  },
  "a mirror of a storage texture with the wrong kind of barrier": {
    wgsl: wgsl`var out: texture_storage_2d<r32uint, read_write>;
      ${main(4)} {
        let opposite = textureLoad(out, vec2(3 - lane, 0)); // <- fault
        storageBarrier();
        textureStore(out, vec2(lane, 0), opposite); // <- fault
      }`,
    mend: { storageBarrier: "textureBarrier" },
    args(gpu) {
      const out = gpu.texture({ size: [4, 1], format: "r32uint" });
      out.write(Uint32Array.of(1, 2, 3, 4));
      return { out };
    },
    grid: { threads: 4 },
    expected: [4, 3, 2, 1],
    fault: { variable: "out" },
  },
  "a downsample in which every source texel stores": {
    wgsl: wgsl`var out: texture_storage_2d<r32uint, write>;
      ${main(4)} {
        textureStore(out, id.xy / 2, vec4(id.x + 1)); // <- fault
      }`,
    mend: { textureStore: "if id.x % 2 == 1 { return; } textureStore" },
    args: (gpu) => ({ out: gpu.texture({ size: [2, 1], format: "r32uint" }) }),
    grid: { threads: 4 },
    expected: [1, 3],
    fault: { variable: "out" },
  },
};
