// Runs GEMM configurations against the f64 reference. Each kernel takes a while to compile, so the transposes, dtypes,
// devices and seeds are dealt out among the problems. Every configuration meets all four transposes.
import { assert } from "chai";
import { describe, it } from "node:test";
import {
  TRANSPOSES,
  WRAPPING,
  dealt,
  excessOf,
  extremesOf,
  pairProblems,
  quantizedProblems,
  shareOf,
  smallProblemsFor,
} from "../../support/gemm-problems.js";
import { checkGemm } from "../../support/gemm.js";
import { DEVICES, LIMITS, assertRefused, configsOf, onDevice } from "./devices.js";

const DTYPES = [
  ["f32", "f32", "f32"],
  ["f16", "f16", "f16"],
  ["f32", "f32", "f32"],
  ["f32", "f16", "f32"],
  ["f16", "f16", "f32"],
];

/** Whole tiles and edges, aligned rows and not, views, batches, and a k past 128, which may be split. */
function problemsFor({ family, tile: [rows, columns, depth] = [] }) {
  if (family === "vector") {
    return [
      { m: 1, n: 140, k: 1100, isEmpty: true },
      { m: 133, n: 1, k: 531, alpha: 2, beta: 0.5, starts: [2, 70, 6] },
      { m: 3, n: 37, k: 67, batch: 2, isEmpty: true },
      { m: 72, n: 4, k: 260, batch: 2, gap: 4, sharesB: true, starts: [4, 12, 2] },
      { m: 2, n: 3, k: 0, isEmpty: true },
    ];
  }
  return [
    { m: rows, n: columns, k: 3 * depth, isEmpty: true },
    { m: rows + 1, n: columns - 1, k: depth + 1, isEmpty: true },
    { m: 8, n: columns + 4, k: depth + 4, alpha: 2, beta: 0.5, starts: [4, 140, 2] },
    { m: 5, n: 3, k: 131, isEmpty: true },
    { m: 3, n: 5, k: depth - 1, batch: 2, gap: 3, sharesB: true, starts: [6, 2, 70] },
  ];
}

/** The dtype pairs and quantized weights that fall to a configuration. Those of a family together meet every pair. */
function widerProblemsFor(config, index) {
  const pairs = (step) => shareOf(pairProblems(config, index), step, index).flatMap((it) => [it, ...extremesOf(it)]);
  if (config.family === "quantized") return quantizedProblems(config, index, 9);
  if (config.family === "vector") return [...pairs(4), WRAPPING];
  return [...pairs(11), ...quantizedProblems(config, index, 1)];
}

function deviceFor(config, seed) {
  const device = dealt(DEVICES, seed);
  const limits = [device.limits, "default", "roomy"].find((name) => !excessOf(config, LIMITS[name])) ?? "desktop";
  return { ...device, limits, seed, features: seed % 3 === 0 ? [] : ["shader-f16"] };
}

function testConfig(config, index) {
  const multiply = (device, problem) => onDevice(device, ["gemm", index], (gpu) => checkGemm(gpu, problem));
  const testProblem = (device, problem) =>
    it(`is right for ${JSON.stringify(problem)} on ${JSON.stringify(device)}`, () => multiply(device, problem));

  if (config.family === "matrix") {
    const device = { limits: "roomy", subgroupSize: 32, features: ["shader-f16"] };
    it("is refused, as there are no subgroup matrices", () =>
      assertRefused(multiply(device, { m: 2, n: 2, k: 2, dtypes: DTYPES[1] }), "unsupported", /subgroup matrices/));
    return;
  }

  const [accepted, refused] = smallProblemsFor(config);
  if (refused) {
    it("is refused for the other kind of weights", () =>
      assertRefused(multiply({ limits: "desktop" }, refused), "unsupported", /quantized/));
  }
  for (const limits of ["default", "compatibility"].filter((name) => excessOf(config, LIMITS[name]))) {
    it(`is refused at ${limits} limits`, () =>
      assertRefused(multiply({ limits }, accepted), "limit", excessOf(config, LIMITS[limits])));
  }

  for (const [place, shape] of (config.family === "quantized" ? [] : problemsFor(config)).entries()) {
    const seed = index + place;
    testProblem(deviceFor(config, seed), { ...shape, ...dealt(TRANSPOSES, seed), dtypes: dealt(DTYPES, seed) });
  }
  for (const [place, problem] of widerProblemsFor(config, index).entries()) {
    const seed = index + place;
    const wgslFeatures = ["subgroup_id", ...(seed % 2 === 0 ? ["packed_4x8_integer_dot_product"] : [])];
    testProblem({ ...deviceFor(config, seed), wgslFeatures }, problem);
  }
}

/** Tests the configurations at even places, or those at odd ones, so that two files can share the work. */
export async function sweepGemm(parity) {
  const configs = await configsOf("gemm");
  assert.isAbove(configs.length, 1);
  for (const [index, config] of configs.entries()) {
    if (index % 2 === parity) describe(`gemm ${JSON.stringify(config)}`, () => testConfig(config, index));
  }
}
