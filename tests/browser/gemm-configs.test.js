// Every configuration, not only the default, against an f64 reference.
import { assert } from "chai";
import { createRuntime } from "sluice-gpu";
import { builtinConfigs, forceConfig } from "sluice-gpu/testing";
import { checkGemm, compileGemms } from "../support/gemm.js";
import { assertThrows } from "../support/index.js";

const TRANSPOSES = [
  { transposeA: false, transposeB: false },
  { transposeA: false, transposeB: true },
  { transposeA: true, transposeB: false },
  { transposeA: true, transposeB: true },
];

/** Whole tiles and edges, aligned rows and not, k whole, partial and split, views, and NaN in c at beta 0. */
function problemsFor({ family, tile: [rows, columns] = [] }) {
  if (family === "vector") {
    return [
      { m: 1, n: 140, k: 4400 },
      { m: 133, n: 1, k: 531, alpha: 2, beta: 0.5, starts: [2, 70, 6] },
      { m: 3, n: 37, k: 260, batch: 2, gap: 3 },
      { m: 72, n: 4, k: 1028, batch: 2, gap: 4, sharesB: true, starts: [4, 12, 2] },
    ];
  }
  return [
    { m: rows + 4, n: columns + 8, k: 140 },
    { m: rows + 4, n: columns + 4, k: 68, starts: [4, 140, 2] },
    { m: rows + 1, n: columns + 3, k: 67, alpha: 2, beta: 0.5 },
    { m: 5, n: 3, k: 257, batch: 2, gap: 3, starts: [6, 2, 70] },
    { m: 8, n: 12, k: 64, batch: 2, gap: 4, sharesB: true },
    { m: 8, n: 12, k: 64, starts: [2, 4, 0] },
    { m: 2, n: 3, k: 0, starts: [2, 2, 2] },
  ];
}

const gpu = await createRuntime({ persistTuning: false });
const hasMatrices = gpu.properties.features.includes("chromium-experimental-subgroup-matrix");

describe("each GEMM configuration", () => {
  after(() => forceConfig(gpu, "gemm", null));

  builtinConfigs(gpu, "gemm").forEach((config, index) => {
    const name = JSON.stringify(config);
    if (config.family === "matrix" && !hasMatrices) {
      it(`${name} is refused on a device with no subgroup matrices`, () => {
        forceConfig(gpu, "gemm", index);
        assertThrows(() => gpu.gemm(gpu.zeros("f16", 4), gpu.zeros("f16", 4), { m: 2, n: 2, k: 2 }), "unsupported");
      });
      return;
    }
    if (config.lanes > gpu.properties.maxComputeInvocationsPerWorkgroup) {
      it(`${name} is refused on a device with fewer threads than it has lanes`, () => {
        forceConfig(gpu, "gemm", index);
        assertThrows(() => gpu.gemm(gpu.zeros("f32", 4), gpu.zeros("f32", 4), { m: 2, n: 2, k: 2 }), "limit");
      });
      return;
    }
    // A software GPU takes seconds for each kernel, so there the transposes and dtypes are dealt out among them.
    const halves = [
      ["f16", "f16", "f16"],
      ["f16", "f16", "f32"],
    ];
    const dtypeChoices =
      config.family === "matrix" ? halves : [["f32", "f32", "f32"], halves[0], ["f32", "f16", "f32"]];
    const variants = dtypeChoices.flatMap((dtypes) => TRANSPOSES.map((transposes) => ({ ...transposes, dtypes })));
    const isAllowed = (_, place) => !gpu.properties.isSoftware || place === index % 5;

    it(`${name} matches the reference`, async () => {
      forceConfig(gpu, "gemm", index);
      const { launches } = gpu.stats();
      const problems = variants
        .filter(isAllowed)
        .flatMap((variant) => problemsFor(config).map((problem) => ({ ...problem, ...variant })));
      await compileGemms(gpu, problems);
      for (const problem of problems) await checkGemm(gpu, problem);
      assert.isAbove(gpu.stats().launches, launches);
    });
  });
});
