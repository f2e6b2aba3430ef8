// Every configuration, not only the default, against an f64 reference. Each title starts with the configuration's
// place in the list, so that a pattern can share them out among pages.
import { createRuntime } from "sluice-gpu";
import { builtinConfigs, forceConfig } from "sluice-gpu/testing";
import {
  TRANSPOSES,
  WRAPPING,
  alignmentsOf,
  dealt,
  excessOf,
  extremesOf,
  pairProblems,
  quantizedProblems,
  smallProblemsFor,
} from "../support/gemm-problems.js";
import { checkGemm, checkGemms } from "../support/gemm.js";
import { assertRejects } from "../support/index.js";

const HALVES = [
  ["f16", "f16", "f16"],
  ["f16", "f16", "f32"],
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
const { isSoftware, features } = gpu.properties;

/** Subgroup matrices take only f16, so they get each transpose here. The other families get them with the dtypes. */
function floatProblems(config, index) {
  if (config.family === "quantized") return [];
  const variants =
    config.family === "matrix"
      ? TRANSPOSES.flatMap((transposes) => HALVES.map((dtypes) => ({ ...transposes, dtypes })))
      : [{ ...dealt(TRANSPOSES, index), dtypes: index % 5 === 4 ? HALVES[0] : ["f32", "f32", "f32"] }];
  return variants.flatMap((variant) => problemsFor(config).map((problem) => ({ ...problem, ...variant })));
}

/** Other dtypes, quantized weights, epilogues and two batch axes. */
function widerProblems(config, index) {
  switch (config.family) {
    case "matrix":
      return TRANSPOSES.map((transposes, place) => ({
        ...{ m: config.tile[0] + 4, n: config.tile[1] + 8, k: place < 2 ? 68 : 260, batch: [2, 3], gap: 4, beta: 0.5 },
        ...{ ...transposes, dtypes: dealt(HALVES, place + index), epilogue: { residualType: "f16" } },
      }));
    case "quantized":
      return quantizedProblems(config, index, 27);
    case "vector":
      return [...pairProblems(config, index), WRAPPING];
    default:
      return [...pairProblems(config, index), ...quantizedProblems(config, index, 3), WRAPPING];
  }
}

/** A software GPU takes seconds for a tiled kernel, so there only the other families get one of them each. */
function affordable(problems, { family }, index) {
  if (!isSoftware) return problems;
  return family === "tiled" ? [] : [dealt(problems, 7 * index)];
}

/** What the device lacks for a configuration, as the code and the message of the refusal. */
function refusalOf(config) {
  if (config.family === "matrix") {
    return features.includes("chromium-experimental-subgroup-matrix") ? null : ["unsupported", /subgroup matrices/];
  }
  const excess = excessOf(config, gpu.properties);
  return excess && ["limit", excess];
}

describe("each GEMM configuration", () => {
  after(() => forceConfig(gpu, "gemm", null));

  builtinConfigs(gpu, "gemm").forEach((config, index) => {
    const test = (title, body) =>
      it(`#${index} ${JSON.stringify(config)} ${title}`, () => {
        forceConfig(gpu, "gemm", index);
        return body();
      });
    const [accepted, refused] = smallProblemsFor(config);
    const refusal = refusalOf(config);
    if (refusal) return test("is refused on this device", () => assertRejects(checkGemm(gpu, accepted), ...refusal));

    if (refused)
      test("is refused for the other kind of weights", () => assertRejects(checkGemm(gpu, refused), "unsupported"));
    test("matches the reference", () => {
      const wider = affordable(widerProblems(config, index), config, index).flatMap((problem) => [
        problem,
        ...alignmentsOf(problem),
        ...extremesOf(problem),
      ]);
      return checkGemms(gpu, [...floatProblems(config, index), ...wider]);
    });
  });
});
