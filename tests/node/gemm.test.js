// GEMM in dry mode, where the host computes all but an epilogue.
import { assert } from "chai";
import { describe, it } from "node:test";
import { batchesSuite, integersSuite, quantizedSuite } from "../support/gemm-suites/index.js";
import { SHAPES } from "../support/gemm-suites/support.js";
import { assertContents, assertRejects } from "../support/index.js";
import { onRuntime } from "../support/runtimes.js";

const test = onRuntime(it, { backend: "dry", builtins: "cpu" });

describe("gemm on the host", () => {
  for (const suite of [integersSuite, quantizedSuite, batchesSuite]) suite(describe, test);

  test("leaves a product with an epilogue unexecuted", async (gpu) => {
    const x = gpu.from([2]);
    await assertRejects(gpu.gemm(x, x, { m: 1, n: 1, k: 1, epilogue: "c += 1;" }).read(), "not-executed");
    await assertContents(gpu.gemm(x, x, { m: 1, n: 1, k: 1 }), [4]);
  });

  test("leaves a product unexecuted whose scales or zero points are", async (gpu) => {
    for (const name of ["scales", "zeroPoints"]) {
      const quantized = { bits: 8, blockSize: 16, scales: gpu.from([1]), zeroPoints: gpu.zeros("u8", 1) };
      gpu.elementwise("x = 1;", { x: quantized[name] });
      const product = gpu.gemm(gpu.from([1]), gpu.zeros("u8", 16), { m: 1, n: 1, k: 1, transposeB: true, quantized });
      await assertRejects(product.read(), "not-executed");
    }
  });
});

describe("gemm's launches", () => {
  const launchesOf = async (gpu, { m, n, k }, options) => {
    const [a, b] = [gpu.zeros("f32", m * k), gpu.zeros("f32", k * n)];
    const { entries } = await gpu.trace(() => void gpu.gemm(a, b, { m, n, k, ...options }));
    return entries.filter(({ kind }) => kind === "launch");
  };

  for (const [name, shape] of Object.entries(SHAPES)) {
    test(`for a ${name} product have its label, and an epilogue adds none`, { builtins: undefined }, async (gpu) => {
      const plain = await launchesOf(gpu, shape);
      const labelled = await launchesOf(gpu, shape, { epilogue: "c = max(c, 0.0);", label: "layer" });
      assert.isAtLeast(plain.length, name === "split" ? 2 : 1);
      assert.lengthOf(labelled, plain.length);
      for (const { label } of labelled) assert.include(label, "layer");
    });
  }
});
