// Products of other dtypes, of quantized weights, and with an epilogue. None of their results can be the next one's
// `a`, so each repeats, and so does the f32 product that it is held against.
import { compare, modesOf, nameOf, printTimes, printTuning } from "./compare.js";
import { cube, productEffort, workFor } from "./gemm.js";
import { cell, figure, ratio } from "./report.js";

const FULL = {
  f16Inputs: [cube(4096), cube(1024), { m: 1023, n: 1025, k: 1025 }, { m: 128, n: 2048, k: 2048 }, vectorBy(4096)],
  int8: cube(4096),
  // The weights of the last take 160 MiB with their scales, which is more than a GPU's cache holds.
  fourBits: [vectorBy(4096), { m: 256, n: 4096, k: 4096 }, vectorBy(16_384)],
  eightBits: [vectorBy(4096)],
  epilogue: cube(1024),
};
const SMALL = {
  f16Inputs: [cube(64), { m: 15, n: 17, k: 17 }],
  int8: cube(64),
  fourBits: [vectorBy(128), { m: 8, n: 64, k: 128 }],
  eightBits: [vectorBy(128)],
  epilogue: cube(64),
};
const BLOCK_SIZE = 32;

function vectorBy(side) {
  return { m: 1, n: side, k: side };
}

/** @param {import("./report.js").Run} run */
const shapesOf = (run) => (run.small ? SMALL : FULL);

function namedWork(name, gemm, more) {
  const work = workFor(gemm);
  return { ...work, label: `${name} ${work.label}`, repeats: true, sluiceOnly: true, ...more };
}

/** @param {import("./report.js").Run} run */
export function gemmF16Inputs(run) {
  const works = shapesOf(run).f16Inputs.map((gemm) => namedWork("f16", gemm, { inputDtypes: ["f16", "f16"] }));
  return compareWithF32(run, works, "f16 in and f32 out, ms a product");
}

/** @param {import("./report.js").Run} run */
export function gemmInt8(run) {
  const exactWork = (inputDtypes, options) =>
    namedWork(inputDtypes.join("×"), { ...shapesOf(run).int8, ...options }, { inputDtypes, dtype: "i32" });
  const works = [exactWork(["i8", "i8"]), exactWork(["i8", "i8"], { transposeB: true }), exactWork(["u8", "i8"])];
  return compareWithF32(run, works, "8 bits in and i32 out, ms a product");
}

/** @param {import("./report.js").Run} run */
export function gemmEpilogue(run) {
  const work = namedWork("bias and GELU", shapesOf(run).epilogue, { withGelu: true });
  return compareWithF32(run, [work], "f32 with an epilogue, ms a product");
}

/** Each row that is chosen brings with it the plain f32 product of its shape, which is measured just before it. */
async function compareWithF32(run, works, caption) {
  const plainOf = ({ gemm: { m, n, k } }) => namedWork("f32", { m, n, k });
  const chosen = works.filter(({ label }) => run.rows.test(label));
  const byLabel = new Map(chosen.flatMap((work) => [plainOf(work), work]).map((work) => [work.label, work]));
  const rows = await compare({ ...run, rows: /./ }, [...byLabel.values()], productEffort(run));
  printTimes(run, rows, caption);

  const modes = modesOf(run);
  const resultsOf = ({ label }) => rows.find(({ work }) => work.label === label).results;
  const lines = chosen.map((work) => [
    work.label,
    ...modes.map((mode) => teraRate(work, resultsOf(work)[mode].ms)),
    ...modes.map((mode) => ratio(resultsOf(plainOf(work))[mode].ms, resultsOf(work)[mode].ms)),
  ]);
  const headings = ["", ...modes, ...modes.map((mode) => `${mode} ÷ f32`)];
  run.report.table("10¹² operations a second, and ratios of speed to the plain f32 product", headings, lines);
  printTuning(run, rows);
}

/** @param {import("./report.js").Run} run */
export async function gemmQuantized(run) {
  const { fourBits, eightBits } = shapesOf(run);
  const workOf = (bits) => (shape) => ({
    ...namedWork(`${bits}-bit`, shape, { quantized: { bits, blockSize: BLOCK_SIZE }, sluiceOnly: false }),
    gemm: { ...shape, transposeB: true },
  });
  const works = [...fourBits.map(workOf(4)), ...eightBits.map(workOf(8))];
  const rows = await compare(run, works, productEffort(run));
  printTimes(run, rows, `f32 by quantized weights in blocks of ${BLOCK_SIZE}, ms a product`);

  const modes = modesOf(run);
  const lines = rows.map(({ work, results }) => {
    const times = [...modes, "ort"].map((name) => results[name]?.ms);
    return [
      work.label,
      ...times.map((ms) => `${figure(weightBytes(work) / ms / 1e6)}, ${teraRate(work, ms)}`),
      ...modes.map((mode) => ratio(results.ort?.ms, results[mode].ms)),
      results.ort?.ms ? results.ort.name : "",
    ];
  });
  const headings = ["", ...modes, "ORT", ...modes.map((mode) => `${mode} ÷ ORT`), "ORT's best setting"];
  run.report.table("GB/s of weights and scales, TFLOP/s, and ratios of speed", headings, lines);
  printSettings(run, rows);
  printTuning(run, rows);
}

/** At accuracy level 4 ORT may round its activations to 8 bits, which is less work than Sluice does. */
function printSettings(run, rows) {
  const lines = rows.flatMap(({ work, results }) =>
    [...modesOf(run), "ort"].flatMap((name) =>
      (results[name]?.tried ?? []).map((setting) => [work.label, `${nameOf(name)}, ${setting.name}`, cell(setting)]),
    ),
  );
  run.report.table("Each setting, ms a product", ["", "setting", "ms"], lines);
}

const teraRate = ({ gemm: { m, n, k } }, ms) => figure((2 * m * n * k) / ms / 1e9);

const weightBytes = ({ gemm: { n, k }, quantized: { bits, blockSize } }) =>
  n * Math.ceil(k / blockSize) * ((blockSize * bits) / 8 + Float32Array.BYTES_PER_ELEMENT);
