// Where n equals k, with no batch and `a` not transposed, each product is the next one's `a`. Elsewhere it repeats.
import { bestPeerMs, compare, effortOf, modesOf, printTimes, printTuning } from "./compare.js";
import { figure, percent, ratio } from "./report.js";

/** The values of a longer chain could drift out of range. */
const MAX_CHAIN = 1024;
/** Chromium notices the end of a chain up to 2 ms late, and CUDA at once. Long chains make that matter little. */
const SAMPLE_MS = 100;

/** @param {import("./report.js").Run} run */
export const productEffort = (run) => effortOf(run, MAX_CHAIN, SAMPLE_MS);

export const cube = (side) => ({ m: side, n: side, k: side });
const FULL = {
  main: [
    ...[4096, 2048, 1024, 512].map(cube),
    { m: 1023, n: 1025, k: 1025 },
    { m: 128, n: 2048, k: 2048 },
    { m: 1, n: 4096, k: 4096 },
  ],
  extra: [
    { m: 200_000, n: 1, k: 384 },
    { m: 64, n: 64, k: 65_536 },
    { ...cube(64), batch: 512 },
    { m: 1, n: 4096, k: 4096, transposeB: true },
  ],
  transposed: [4096, 1024].map(cube),
};
const SMALL = {
  main: [cube(64), { m: 15, n: 17, k: 17 }],
  extra: [
    { m: 6, n: 5, k: 40, batch: 3 },
    { m: 1, n: 64, k: 64, transposeB: true },
  ],
  transposed: [cube(64)],
};
const TRANSPOSITIONS = {
  Aᵀ: { transposeA: true },
  Bᵀ: { transposeB: true },
  "Aᵀ Bᵀ": { transposeA: true, transposeB: true },
};

export function workFor(gemm) {
  const { m, n, k, batch, transposeB } = gemm;
  const shape = (m === n && n === k ? `${m}³` : `${m}×${n}×${k}`) + (transposeB ? " Bᵀ" : "");
  return { label: batch ? `${batch} of ${shape}` : shape, op: "gemm", gemm };
}

/** @param {import("./report.js").Run} run */
export async function gemm(run) {
  const shapes = run.small ? SMALL : FULL;
  const main = shapes.main.map(workFor);
  const transposed = shapes.transposed.map(workFor).flatMap((plain) =>
    Object.entries(TRANSPOSITIONS).map(([name, options]) => ({
      ...workFor({ ...plain.gemm, ...options }),
      label: `${plain.label} ${name}`,
      plainLabel: plain.label,
      sluiceOnly: true,
    })),
  );
  const rows = await compare(run, [...main, ...shapes.extra.map(workFor), ...transposed], productEffort(run));
  printTimes(run, rows, "f32, m×n×k, ms a product");
  printSpeeds(
    run,
    rows.filter(({ work }) => !work.plainLabel),
  );
  printGeometricMeans(
    run,
    rows.filter(({ work }) => main.includes(work)),
  );
  printTranspositions(run, rows);
  printTuning(run, rows);
}

/** @param {import("./report.js").Run} run */
export async function gemmF16(run) {
  if (!run.features.has("shader-f16")) return run.report.list(["Not run: the adapter has no shader-f16."]);
  const work = { ...workFor((run.small ? SMALL : FULL).main[0]), dtype: "f16" };
  const rows = await compare(run, [work], productEffort(run));
  printTimes(run, rows, "f16 in and out, ms a product");
  printSpeeds(run, rows);
  printTuning(run, rows);
}

function printSpeeds(run, rows) {
  const lines = rows.map((row) => {
    const { m, n, k, batch = 1 } = row.work.gemm;
    const { untuned, tuned, webgpu } = row.results;
    const peerMs = bestPeerMs(row);
    return [
      row.work.label,
      ...[untuned.ms, tuned?.ms, webgpu?.ms, peerMs].map((ms) => figure((2 * batch * m * n * k) / ms / 1e9)),
      ratio(peerMs, untuned.ms),
      ratio(peerMs, tuned?.ms),
      percent(tuned?.ms, untuned.ms),
    ];
  });
  const headings = [
    "",
    "untuned",
    "tuned",
    "by hand",
    "best peer",
    "untuned ÷ peer",
    "tuned ÷ peer",
    "untuned ÷ tuned",
  ];
  run.report.table("TFLOP/s, and ratios of speed", headings, lines);
}

function printGeometricMeans(run, rows) {
  const mean = (mode) =>
    rows.reduce((product, row) => (product * bestPeerMs(row)) / row.results[mode].ms, 1) ** (1 / rows.length);
  const means = modesOf(run).map((mode) => `${mode} ${ratio(mean(mode), 1)}`);
  run.report.list([`Speed ÷ best peer, geometric mean of the ${rows.length} main shapes: ${means.join(", ")}`]);
}

function printTranspositions(run, rows) {
  const modes = modesOf(run);
  const lines = rows
    .filter(({ work }) => work.plainLabel)
    .map(({ work, results }) => {
      const plain = rows.find((row) => row.work.label === work.plainLabel)?.results;
      return [work.label, ...modes.map((mode) => percent(plain?.[mode].ms, results[mode].ms))];
    });
  run.report.table("Speed with transposed inputs ÷ with plain ones", ["", ...modes], lines);
}
