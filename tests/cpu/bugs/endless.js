import { words } from "../support/planted.js";
import { OUT, OUT_WORDS, WORDS, X, main, wgsl } from "../support/wgsl.js";

export const ENDLESS_LOOPS = {
  "an unsigned counter that runs down past zero": {
    wgsl: wgsl`${WORDS} ${OUT_WORDS}
      ${main(1)} {
        for (var k = x[0]; k >= 0; k--) { // <- fault
          out[0] += k;
        }
      }`,
    mend: { ">= 0": "> 0" },
    args: words([4], 1),
    grid: { threads: 1 },
    expected: [10],
  },
  "a binary search that stops narrowing": {
    wgsl: wgsl`${WORDS} ${OUT_WORDS}
      ${main(2)} {
        var low = 0u;
        var high = arrayLength(&x);
        while low < high { // <- fault
          let middle = (low + high) / 2;
          if x[middle] < 25 * id.x { low = middle; } else { high = middle; }
        }
        out[id.x] = low;
      }`,
    mend: { "low = middle": "low = middle + 1" },
    args: words([10, 20, 30, 40], 2),
    grid: { threads: 2 },
    expected: [0, 2],
    fault: { thread: [1, 0, 0] },
  },
  "a continue that skips the step": {
    wgsl: wgsl`${WORDS} ${OUT_WORDS}
      ${main(1)} {
        var k = 0u;
        loop { // <- fault
          if k == arrayLength(&x) { break; }
          if x[k] == 0 { continue; }
          out[0]++;
          k++;
        }
      }`,
    mend: { "k++;": "continuing { k++; }" },
    args: words([5, 0, 7], 1),
    grid: { threads: 1 },
    expected: [2],
  },
  "a probe of a full hash table for a missing key": {
    wgsl: wgsl`${WORDS} ${OUT_WORDS}
      fn find(key: u32) -> u32 {
        for (var probe = 0u; x[(key + probe) % 4] != 0; probe++) { // <- fault
          if x[(key + probe) % 4] == key { return 1; }
        }
        return 0;
      }
      ${main(2)} { out[id.x] = find(7 + id.x); }`,
    mend: { "!= 0;": "!= 0 && probe < 4;" },
    args: words([4, 5, 6, 7], 2),
    grid: { threads: 2 },
    expected: [1, 0],
    fault: { thread: [1, 0, 0] },
  },
  "a float step that is too small to move the sum": {
    wgsl: wgsl`${X} ${OUT}
      ${main(1)} {
        for (var t = x[0]; t < x[0] + 4; t += 1) { // <- fault
          out[0] += 1;
        }
      }`,
    mend: { "var t = x[0]; t < x[0] + 4": "var t = 0.0; t < min(x[0], 4)" },
    args: (gpu) => ({ x: gpu.from([2 ** 24]), out: gpu.zeros("f32", 1) }),
    grid: { threads: 1 },
    expected: [4],
  },
  "a stride that doubles from zero, around a barrier": {
    wgsl: wgsl`${OUT_WORDS}
      ${main(4)} {
        for (var stride = 0u; stride < 4; stride *= 2) { // <- fault
          out[lane]++;
          workgroupBarrier();
        }
      }`,
    mend: { "stride = 0u": "stride = 1u" },
    args: (gpu) => ({ out: gpu.zeros("u32", 4) }),
    grid: { threads: 4 },
    expected: [2, 2, 2, 2],
  },
};
