// The tuner makes up the contents of every buffer, so it must find no fault in a right kernel, whatever they mean.
import { assert } from "chai";
import { thinned } from "../support/gemm-suites/support.js";
import { checkGemm, tuneGemm } from "../support/gemm.js";
import { WEBGPU, withRuntime } from "../support/runtimes.js";

const QUANTIZED = {
  transposeB: true,
  dtypes: ["f32", "u8", "f32"],
  quantized: { bits: 4, blockSize: 32, hasZeroPoints: true, scaleType: "f16" },
  epilogue: { residualType: "f16" },
};
const PROBLEMS = [
  { m: 1, n: 72, k: 96, ...QUANTIZED },
  { m: 12, n: 72, k: 160, ...QUANTIZED },
  { m: 12, n: 72, k: 288, dtypes: ["i8", "u8", "i32"] },
];

describe("gemm tunes", () => {
  it("with quantized weights, an epilogue or 8-bit inputs, and the winners are right", () =>
    withRuntime(WEBGPU, async (gpu) => {
      for (const problem of thinned(gpu, 3, PROBLEMS)) {
        const report = await tuneGemm(gpu, problem);
        assert.include(report, { name: "gemm", source: "measured" });
        assert.isEmpty(report.results.filter(({ status }) => status === "wrong-result" || status === "failed"));
        await checkGemm(gpu, problem);
      }
    }));
});
