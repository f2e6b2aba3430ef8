import { ONE_PASS_BLOCK, checkScan, sample } from "../support/primitives.js";
import { sweep } from "./support/devices.js";

const DTYPES = ["f32", "i32", "u32"];

await sweep("scan", ({ items, blocks, onePass }, threads) => {
  const tile = onePass ? ONE_PASS_BLOCK : items * threads;
  if (onePass) {
    // Each device has a seed of its own, which stalls workgroups so that others must add up their blocks. The last
    // length has more blocks than a workgroup polls at once.
    const lengths = [1, tile, tile + 1, 2 * tile, 9 * tile - 1, 20 * tile + 1, 30 * tile, 137 * tile];
    return lengths.map(
      (length, at) => (gpu) =>
        checkScan(gpu, sample(DTYPES[1 + (at % 2)], length), { exclusive: at % 3 === 0, start: at }),
    );
  }
  // Past 8,192 elements a scan takes two launches.
  const lengths = [1, 2, 300, tile - 1, tile, tile + 1, 8192, 8193, 8 * tile, 9 * tile + 1];
  const cases = [
    ...lengths.map((length, at) => ({ length, exclusive: at % 2 === 1, inPlace: at % 5 === 2 })),
    { length: 9000, start: 1 },
    { length: tile + 3, start: 127, inPlace: true },
    // Past `blocks` tiles, several share a workgroup. That is cheap enough only where `blocks` is small.
    ...(blocks <= 256 ? [{ length: blocks * tile + 1 }] : []),
  ];
  return cases.map(
    ({ length, ...options }, at) =>
      (gpu) =>
        checkScan(gpu, sample(DTYPES[at % DTYPES.length], length, "whole"), options),
  );
});
