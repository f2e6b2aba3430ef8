import { assert } from "chai";
import { createRuntime } from "sluice-gpu";
import { INPUT_PAIRS, TRANSPOSES, extremesOf, withResult } from "../support/gemm-problems.js";
import * as suites from "../support/gemm-suites/index.js";
import { SHAPES, thinned } from "../support/gemm-suites/support.js";
import { checkGemms, hasExactSums } from "../support/gemm.js";
import { WEBGPU, withRuntime } from "../support/runtimes.js";

describe("gemm with", () => {
  // The tests share a runtime, because compiling takes most of their time on a software GPU.
  let gpu;
  before(async () => (gpu = await createRuntime(WEBGPU)));
  after(() => gpu.dispose());

  const test = (title, body) =>
    it(title, async () => {
      await body(gpu);
      await gpu.sync();
    });
  for (const suite of Object.values(suites)) suite(describe, test);

  it("no packed dot products gives the same sums", () => {
    const wgslFeatures = gpu.properties.wgslFeatures.filter((name) => name !== "packed_4x8_integer_dot_product");
    const problems = INPUT_PAIRS.filter((dtypes) => hasExactSums({ dtypes })).flatMap((dtypes, place) =>
      [SHAPES.vector, SHAPES.tiled].map((shape) => withResult({ ...shape, ...TRANSPOSES[place], dtypes }, "i32")),
    );
    return withRuntime({ ...WEBGPU, profile: { wgslFeatures } }, async (modest) => {
      assert.sameMembers([...modest.properties.wgslFeatures], wgslFeatures);
      await checkGemms(
        modest,
        thinned(modest, 6, problems).flatMap((problem) => [problem, ...extremesOf(problem)]),
      );
    });
  });
});
