import { checkSort, sample } from "../support/primitives.js";
import { sweep } from "./support/devices.js";

await sweep("sort", ({ items, blocks }, threads) => {
  const tile = items * threads;
  // Past 4,096 elements the radix sort takes over.
  const cases = [
    ["f32", 2, "special"],
    ["i32", tile - 1, "few", { descending: true }],
    ["u32", 4096, "random", { withValues: false }],
    ["f32", 300, "special", { start: 1 }],
    ["f32", 4097, "special", { descending: true }],
    ["u32", 5 * tile, "equal"],
    ["i32", 5 * tile - 1, "random", { withValues: false, start: 127 }],
    ["f32", 5 * tile + 1, "special", { start: 1 }],
    // Past 32 tiles the counts take a launch of their own, and past `blocks` tiles share a workgroup.
    ["u32", (blocks <= 64 ? blocks : 32) * tile + 1, "random"],
  ];
  return cases.map(
    ([dtype, length, pattern, options]) =>
      (gpu) =>
        checkSort(gpu, sample(dtype, length, pattern), options),
  );
});
