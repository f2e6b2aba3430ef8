import { OUT_WORDS, main, wgsl } from "./wgsl.js";

const ATOMICS = "var<storage, read_write> out: array<atomic<u32>>;";

/** Each text runs four threads on four zeroed words, and is paired with what it leaves in them. */
export const SOUND_KERNELS = {
  "threads that all store one value": [wgsl`${OUT_WORDS} ${main(2)} { out[1] = 7; }`, [0, 7, 0, 0]],
  "threads that all load one element": [
    wgsl`${OUT_WORDS} ${main(2)} { if id.x > 0 { out[id.x] = out[0] + id.x; } }`,
    [0, 1, 2, 3],
  ],
  "threads that write the members of one struct": [
    wgsl`struct Pair { a: u32, b: u32 } var<storage, read_write> out: array<Pair>;
      ${main(1)} { if id.x % 2 == 0 { out[id.x / 2].a = id.x; } else { out[id.x / 2].b = id.x; } }`,
    [0, 1, 2, 3],
  ],
  "atomics across workgroups": [
    wgsl`${ATOMICS} ${main(1)} { atomicAdd(&out[0], id.x); atomicMax(&out[1], id.x); atomicOr(&out[2], 1u << id.x); }`,
    [6, 3, 15, 0],
  ],
  "a loop that retries a compare-exchange": [
    wgsl`${ATOMICS} ${main(2)} {
      loop {
        let old = atomicLoad(&out[0]);
        if atomicCompareExchangeWeak(&out[0], old, old * 2 + 1).exchanged { break; }
      }
    }`,
    [15, 0, 0, 0],
  ],
  "a bounded spin on another workgroup": [
    wgsl`${ATOMICS} ${main(1)} {
      for (var spins = 0; spins < 1000 && atomicLoad(&out[3 - id.x]) == 0; spins++) {}
      atomicStore(&out[id.x], 1);
    }`,
    [1, 1, 1, 1],
  ],
  "a barrier that whole workgroups skip": [
    wgsl`${OUT_WORDS} ${main(2)} { if group.x == 0 { return; } workgroupBarrier(); out[id.x] = 1; }`,
    [0, 0, 1, 1],
  ],
  "threads that return after the last barrier": [
    wgsl`${OUT_WORDS} ${main(4)} { workgroupBarrier(); if lane > 1 { return; } out[lane] = 1; }`,
    [1, 1, 0, 0],
  ],
  "a barrier in a branch on a uniform load": [
    wgsl`${OUT_WORDS} var<workgroup> flag: u32; ${main(4)} {
      if lane == 3 { flag = 5; }
      if workgroupUniformLoad(&flag) == 5 { workgroupBarrier(); out[lane] = flag; }
    }`,
    [5, 5, 5, 5],
  ],
  "an index that a short circuit guards": [
    wgsl`${OUT_WORDS} ${main(4)} { if id.x * 9 < 4 && out[id.x * 9] == 0 { out[0] = 1; } }`,
    [1, 0, 0, 0],
  ],
  "integer division by zero, and overflow": [
    wgsl`${OUT_WORDS} ${main(4)} { out[id.x] = 6 / id.x + 0xffffffff; }`,
    [5, 5, 2, 1],
  ],
};
