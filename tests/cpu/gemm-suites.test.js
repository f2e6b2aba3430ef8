// GEMM's integers, quantized weights, batch axes and epilogues, under all the default checks.
import { assert } from "chai";
import { describe, it } from "node:test";
import { cpu } from "sluice-gpu/cpu";
import * as suites from "../support/gemm-suites/index.js";
import { SHAPES } from "../support/gemm-suites/support.js";
import { assertRejects } from "../support/index.js";
import { onRuntime } from "../support/runtimes.js";

const test = onRuntime(it, { backend: cpu({ seed: 0 }), profile: "webgpu-default" });
for (const suite of Object.values(suites)) suite(describe, test);

describe("a fault in an epilogue", () => {
  for (const [name, { m, n, k }] of Object.entries(SHAPES)) {
    test(`of a ${name} product is reported under its label`, async (gpu) => {
      const args = { bias: { array: gpu.zeros("f32", n - 1) } };
      const options = { m, n, k, epilogue: "c += bias[column];", args, label: "layer" };
      const product = gpu.gemm(gpu.zeros("f32", m * k), gpu.zeros("f32", k * n), options);
      const [fault] = (await assertRejects(product.read(), "kernel-fault", /layer/)).faults;
      assert.include(fault, { kind: "out-of-bounds", variable: "bias", index: n - 1, line: 1 });
    });
  }
});

describe("tuning an epilogue", () => {
  test("gives it the app's own indices", async (gpu) => {
    const [a, b] = [gpu.from([1, 2, 3]), gpu.from([1])];
    const args = { places: { array: gpu.from([1, 0, 1], "u32") }, table: { array: gpu.from([10, 20]) } };
    const multiply = () => gpu.gemm(a, b, { m: 3, n: 1, k: 1, epilogue: "c += table[places[row]];", args });
    const [{ results }] = (await gpu.rehearse(multiply, { tune: true })).tuned;
    assert.isEmpty(results.filter(({ status, reason }) => status === "wrong-result" || /index/.test(reason)));
    assert.deepEqual([...(await multiply().read())], [21, 12, 23]);
  });
});
