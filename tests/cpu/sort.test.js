import { checkArgsort, checkSort, sample } from "../support/primitives.js";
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
    ["f32", 30 * 100, "special", { segment: 100 }],
    ["u32", 2 * (tile + 1), "random", { segment: tile + 1, bits: 17 }],
    ["i32", 2 * tile + 1, "few", { check: checkArgsort }],
    ["u32", 2 * 33 * tile, "random", { segment: 33 * tile, bits: 7, check: checkArgsort }],
  ];
  return cases.map(
    ([dtype, length, pattern, { check = checkSort, ...options } = {}]) =>
      (gpu) =>
        check(gpu, sample(dtype, length, pattern), options),
  );
});
