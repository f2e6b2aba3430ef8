// Quantized weights are in the layout of onnxruntime's MatMulNBits, so both must make the same of the same bytes.
import { assert } from "chai";
import * as ort from "onnxruntime-web/jspi";
import { createRuntime } from "sluice-gpu";
import { encodeModel } from "../../bench/contenders/onnx-model.js";
import { quantizedWeights, randomValue } from "../support/gemm-operands.js";
import { seededRandom } from "../support/index.js";
import { WEBGPU, range } from "../support/runtimes.js";
import { start } from "./libraries/ort.js";

const CASES = [
  { m: 1, n: 300, k: 256, bits: 4, blockSize: 32 },
  { m: 1, n: 301, k: 263, bits: 4, blockSize: 16, hasZeroPoints: true },
  { m: 37, n: 21, k: 83, bits: 4, blockSize: 32, hasZeroPoints: true },
  { m: 5, n: 9, k: 50, bits: 4, blockSize: 128, scaleType: "f16" },
  { m: 2, n: 260, k: 288, bits: 8, blockSize: 32 },
  { m: 19, n: 7, k: 301, bits: 8, blockSize: 128, hasZeroPoints: true },
];

/** Runs on the host, by the wasm provider. The scales are exact in f16, so it may take them as f32. */
async function matMulNBits({ m, n, k, bits, blockSize }, a, { numbers, scales, zeroPoints }) {
  const blocks = Math.ceil(k / blockSize);
  const feeds = {
    a: new ort.Tensor("float32", a, [m, k]),
    b: new ort.Tensor("uint8", numbers, [n, blocks, (blockSize * bits) / 8]),
    scales: new ort.Tensor("float32", scales, [n, blocks]),
    ...(zeroPoints && { zeroPoints: new ort.Tensor("uint8", zeroPoints, [n, zeroPoints.length / n]) }),
  };
  const attributes = { K: k, N: n, bits, block_size: blockSize };
  const model = encodeModel({
    nodes: [{ op: "MatMulNBits", domain: "com.microsoft", inputs: Object.keys(feeds), output: "c", attributes }],
    inputs: Object.entries(feeds).map(([name, { type, dims }]) => ({ name, type, shape: dims })),
    outputs: [{ name: "c" }],
  });
  const session = await ort.InferenceSession.create(model, { executionProviders: ["wasm"], logSeverityLevel: 3 });
  const { c } = await session.run(feeds);
  await session.release();
  return c.data;
}

describe("gemm agrees with MatMulNBits", () => {
  let gpu;
  before(async () => {
    start();
    gpu = await createRuntime(WEBGPU);
  });
  after(() => gpu.dispose());

  for (const [seed, problem] of CASES.entries()) {
    it(JSON.stringify(problem), async () => {
      const { m, n, k, bits, blockSize, scaleType = "f32" } = problem;
      const random = seededRandom(seed);
      const a = range(m * k, () => randomValue(random, "f32"));
      const weights = quantizedWeights(random, n, k, problem);
      const expected = await matMulNBits(problem, a, weights);

      const zeroPoints = weights.zeroPoints && gpu.from(weights.zeroPoints, "u8");
      const quantized = { bits, blockSize, scales: gpu.from(weights.scales, scaleType), zeroPoints };
      const options = { m, n, k, transposeB: true, quantized };
      const actual = await gpu.gemm(gpu.from(a), gpu.from(weights.numbers, "u8"), options).read();
      assert.lengthOf(actual, expected.length);
      expected.forEach((value, at) => assert.closeTo(actual[at], value, 1e-5 * Math.sqrt(k), `element ${at}`));
    });
  }
});
