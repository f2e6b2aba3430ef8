// Problems for each GEMM configuration. Every one needs a kernel of its own, so shapes, transposes, results and
// epilogues are dealt out among them, in another way for each `hand`.
import { DTYPES } from "./gemm-operands.js";
import { hasExactSums, termSize } from "./gemm.js";

export const INPUT_TYPES = ["f32", "f16", "i16", "i8", "u8"];
export const INPUT_PAIRS = INPUT_TYPES.flatMap((aType) => INPUT_TYPES.map((bType) => [aType, bType]));
export const TRANSPOSES = [false, true].flatMap((transposeA) =>
  [false, true].map((transposeB) => ({ transposeA, transposeB })),
);

/** With k = 200 or 147, the blocks of 16 come in an odd number, and with k = 96 those of 32 do. */
export const QUANTIZATIONS = [
  { bits: 4, blockSize: 32 },
  { bits: 8, blockSize: 16, hasZeroPoints: true, scaleType: "f16" },
  { bits: 4, blockSize: 16, hasZeroPoints: true },
  { bits: 8, blockSize: 32 },
  { bits: 4, blockSize: 128, scaleType: "f16" },
  { bits: 4, blockSize: 32, hasZeroPoints: true, scaleType: "f16" },
  { bits: 8, blockSize: 128, hasZeroPoints: true },
  { bits: 4, blockSize: 2048, hasZeroPoints: true },
  { bits: 4, blockSize: 16 },
];

export const dealt = (list, turn) => list[turn % list.length];

/** Every `step`th item. Hands that follow each other together get all of them. */
export const shareOf = (list, step, hand) => list.filter((_, place) => place % step === hand % step);

/**
 * Whole tiles and edges, rows that are aligned and not, views, one and two batch axes, and a k that ends inside a
 * word, or is long enough to be split. There are seven, so that they do not keep step with the other lists.
 */
function shapesFor({ tile }, stepsInWord) {
  if (!tile) {
    return [
      { m: 1, n: 48, k: 4448, isEmpty: true },
      { m: 133, n: 1, k: 531, alpha: 2, beta: 0.5, starts: [2, 70, 6] },
      { m: 3, n: 37, k: 147, batch: [2, 3], gap: 3 },
      { m: 72, n: 4, k: 260, batch: 2, gap: 4, sharesB: true, starts: [4, 12, 4] },
      { m: 1, n: 67, k: 1093, starts: [6, 6, 2] },
      { m: 2, n: 20, k: 96, batch: [3, 2], isDense: true, beta: -1 },
      { m: 4, n: 9, k: 200, gap: 1, batch: 2 },
    ];
  }
  const [rows, columns, depth] = [tile[0], tile[1], tile[2] * stepsInWord];
  return [
    { m: rows, n: columns + 16, k: 3 * depth, isEmpty: true },
    { m: rows + 1, n: columns - 1, k: depth + 3, alpha: 2, beta: 0.5 },
    { m: 12, n: columns + 4, k: 2 * depth + 4, starts: [4, 140, 4] },
    { m: 5, n: 3, k: 531, starts: [6, 2, 70] },
    { m: 3, n: 6, k: 147, batch: [2, 2], gap: 2, sharesB: true, beta: -1 },
    { m: 8, n: 12, k: 200, batch: [2, 1], gap: 4 },
    { m: 7, n: 10, k: 33, batch: 2, gap: 3 },
  ];
}

/** Gives the problem its result's dtype, and an alpha that brings sums of integers into the range of f16. */
export function withResult(problem, cType, residualType) {
  const dtypes = [...problem.dtypes, cType];
  if (cType === "i32") return { ...problem, dtypes, alpha: undefined, beta: undefined };
  const alpha = (problem.alpha ?? 1) / termSize(problem);
  return { ...problem, dtypes, alpha, epilogue: residualType && { residualType } };
}

function withDealtResult(problem, turn) {
  const cType = dealt(hasExactSums(problem) ? ["i32", "f16", "i32", "i32", "f32", "i32"] : ["f32", "f16", "f32"], turn);
  return withResult(problem, cType, turn % 5 < 2 ? dealt(Object.keys(DTYPES), turn) : undefined);
}

/** One problem for each pair of input dtypes. */
export const pairProblems = (config, hand) =>
  INPUT_PAIRS.map((dtypes, place) => {
    const shape = dealt(shapesFor(config, hasExactSums({ dtypes }) ? 4 : 1), place + hand);
    return withDealtResult({ ...shape, ...dealt(TRANSPOSES, place + (hand >> 1)), dtypes }, 2 * place + hand);
  });

/** The same kernel's problems with the inputs at the ends of their range, if its sums are exact. */
export function extremesOf(problem) {
  if (!hasExactSums(problem)) return [];
  return [{ ...problem, constants: problem.dtypes.slice(0, 2).map((dtype) => (dtype === "i8" ? -128 : 255)) }];
}

/** The problem once with every row aligned and once with gaps that undo that. Mostly they need no other kernel. */
export function alignmentsOf(problem) {
  const [m, n, k] = [problem.m, problem.n, problem.k].map((size) => (size > 4 ? Math.ceil(size / 16) * 16 : size));
  const aligned = { ...problem, m, n, k, gap: 0, starts: [16, 32, 4], isEmpty: false };
  return [aligned, { ...aligned, gap: 1, isDense: false }];
}

/** Its sums pass 2³¹. */
export const WRAPPING = { m: 2, n: 3, k: 33_101, dtypes: ["u8", "u8", "i32"], constants: [255, 255] };

/** `count` problems with quantized weights. */
export function quantizedProblems(config, hand, count) {
  return Array.from({ length: count }, (_, place) => {
    const turn = place + hand * count;
    const { sharesB: _shared, ...shape } = dealt(shapesFor(config, 1), turn);
    const dtypes = [dealt(["f32", "f16", "f32", "i8", "f32", "u8", "f16", "i16"], turn + (turn >> 3)), "u8"];
    const quantized = dealt(QUANTIZATIONS, turn);
    return withDealtResult({ ...shape, transposeA: turn % 4 === 3, transposeB: true, dtypes, quantized }, turn >> 1);
  });
}

/** A problem that the configuration's family takes, and one that it does not, if there is any. */
export function smallProblemsFor({ family }) {
  const halves = { m: 2, n: 2, k: 2, dtypes: ["f16", "f16", "f32"] };
  const quantized = { ...halves, transposeB: true, dtypes: ["f16", "u8", "f32"], quantized: QUANTIZATIONS[0] };
  if (family === "tiled") return [halves];
  return family === "quantized" ? [quantized, halves] : [halves, quantized];
}

/** The pattern of the limits that a configuration is past, or null where it fits. */
export function excessOf(config, limits) {
  const { family, tile: [rows, columns, depth] = [], thread, stages } = config;
  const isTiled = family === "tiled";
  const threads = isTiled ? (rows / thread[0]) * (columns / thread[1]) : (config.threads ?? config.lanes);
  if (threads > limits.maxComputeInvocationsPerWorkgroup) return /maxComputeWorkgroupSizeX|maxComputeInvocations/;
  // Each of the two tiles has its rows padded by four words.
  const bytes = isTiled ? 4 * stages * depth * (rows + columns + 8) : 0;
  return bytes > limits.maxComputeWorkgroupStorageSize ? /maxComputeWorkgroupStorageSize/ : null;
}
