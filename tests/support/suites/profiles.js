// Acting as a compatibility-mode device, on both backends.
import { assert } from "chai";
import { assertThrows } from "../index.js";
import { declare, kernelWith } from "../kernels.js";
import { onRuntime, withRuntime } from "../runtimes.js";

const PHONE = { profile: "webgpu-compatibility" };

export function profilesSuite({ describe, it }, defaults) {
  const test = onRuntime(it, defaults);

  describe('the profile "webgpu-compatibility"', () => {
    test("has the limits of that mode", PHONE, (gpu) => {
      assert.deepInclude(gpu.properties.toJSON(), { isCompatibility: true, features: [], maxTextureDimension2D: 4096 });
      gpu.kernel(kernelWith("", "", "128"));
      assertThrows(() => gpu.kernel(kernelWith("", "", "16, 16")), "limit", /128/);
      const table = kernelWith(declare("uniform", "table", "array<vec4f, 1025>"), "_ = table[0];");
      assertThrows(() => gpu.kernel(table), "limit", /16384/);
    });

    test("leaves room for a GEMM that splits k, and for one of a vector", PHONE, async (gpu) => {
      const x = gpu.zeros("f32", 2 ** 17);
      const { entries } = await gpu.trace(() => [8, 1].map((m) => gpu.gemm(x, x, { m, n: 32, k: 4096 })));
      const launches = entries.filter(({ kind }) => kind === "launch").map(({ label }) => label);
      assert.deepEqual(launches, ["gemm", "gemm sum", "gemm", "gemm sum"]);
    });

    test("stays one when it is saved", PHONE, async (gpu) => {
      const profile = JSON.parse(JSON.stringify(gpu.properties));
      assert.isTrue(await withRuntime({ ...defaults, profile }, ({ properties }) => properties.isCompatibility));
    });
  });

  describe("a saved profile with no core feature", () => {
    const profile = { formatVersion: 1, backend: "webgpu", features: ["timestamp-query"] };
    test("is of a core device, as older browsers had no other", { profile }, (gpu) => {
      assert.isFalse(gpu.properties.isCompatibility);
    });
  });
}
