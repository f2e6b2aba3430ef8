// The tuner makes up the contents of every buffer, so it must find no fault in a right kernel, whatever they mean.
import { assert } from "chai";
import { checkGemm, compileGemms } from "../support/gemm.js";
import { WEBGPU, onRuntime } from "../support/runtimes.js";

const KINDS = {
  "8-bit inputs": { dtypes: ["i8", "u8", "i32"] },
  "quantized weights and an epilogue": {
    transposeB: true,
    dtypes: ["f32", "u8", "f32"],
    quantized: { bits: 4, blockSize: 32, hasZeroPoints: true, scaleType: "f16" },
    epilogue: { residualType: "f16" },
  },
};

describe("gemm tunes", () => {
  const test = onRuntime(it, WEBGPU);

  for (const [name, kind] of Object.entries(KINDS)) {
    test(`${name}, and the winner is right`, async (gpu) => {
      // One row has few configurations, which is as much as a software GPU has time to compile.
      const problem = { ...kind, m: gpu.properties.isSoftware ? 1 : 12, n: 72, k: 96 };
      const [report] = (await compileGemms(gpu, [problem], { tune: true })).tuned;
      assert.include(report, { name: "gemm", source: "measured" });
      assert.isEmpty(report.results.filter(({ status }) => status === "wrong-result" || status === "failed"));
      await checkGemm(gpu, problem);
    });
  }
});
