import { OPS, checkReduce, sample } from "../support/primitives.js";
import { sweep } from "./support/devices.js";

const DTYPES = ["f32", "i32", "u32"];

/** Each is a count of segments, their length, and perhaps a view's start. Past 8,192 a segment is cut into parts. */
const shapesFor = (tile) => [
  ...[1, 3, tile - 1, tile, tile + 1, 8192, 8193, 32_769].map((segment) => [1, segment]),
  ...[1, 2, 5, 33].map((segment) => [301, segment]),
  [9, 257],
  [3, 9001],
  [20, 100, 1],
  [2, 10_000, 127],
];

await sweep("reduce", ({ perThread }, threads) =>
  shapesFor(perThread * threads).map(([segments, segment, start], at) => (gpu) => {
    const [op, dtype] = [OPS[at % OPS.length], DTYPES[at % DTYPES.length]];
    const pattern = op === "sum" ? "whole" : at % 2 ? "special" : "few";
    return checkReduce(gpu, sample(dtype, segments * segment, pattern), op, segment, start);
  }),
);
