import { assert } from "chai";
import { INPUT_PAIRS, TRANSPOSES, extremesOf, withResult } from "../support/gemm-problems.js";
import * as suites from "../support/gemm-suites/index.js";
import { SHAPES, thinned } from "../support/gemm-suites/support.js";
import { checkGemms, hasExactSums } from "../support/gemm.js";
import { WEBGPU, withRuntime } from "../support/runtimes.js";
import { onSharedRuntime } from "./shared-runtime.js";

describe("gemm with", () => {
  const test = onSharedRuntime();
  for (const suite of Object.values(suites)) suite(describe, test);

  test("no packed dot products gives the same sums", (gpu) => {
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
