// Acting as a compatibility-mode device, on every backend.
import { assert } from "chai";
import { assertThrows } from "../index.js";
import { declare, kernelWith } from "../kernels.js";
import { onRuntime, range, withRuntime } from "../runtimes.js";

const ONE = { threads: 1 };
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

    test("refuses what that mode cannot do with a texture", PHONE, (gpu) => {
      const refusal = (type, body) => () => {
        const declarations = `@group(0) @binding(0) var t: ${type}; @group(0) @binding(1) var s: sampler;`;
        gpu.kernel(kernelWith(declarations, body)).launch({}, ONE);
      };
      assertThrows(refusal("texture_storage_2d<rg32float, write>", "_ = t;"), "unsupported", /rg32float/);
      assertThrows(refusal("texture_cube_array<f32>", "_ = t;"), "unsupported", /cubes/);
      assertThrows(refusal("texture_depth_2d", "_ = textureLoad(t, vec2(0), 0);"), "unsupported", /depth/);
      assertThrows(refusal("texture_depth_2d", "_ = textureGather(t, s, vec2(0.0));"), "unsupported", /depth/);
    });

    test("allows 16 pairs of a texture and a sampler", PHONE, (gpu) => {
      const launch = (textures) => {
        const names = [...range(textures, (n) => `t${n}`), "s0", "s1", "s2", "s3"];
        const isTexture = (name) => name.startsWith("t");
        const declared = (name, binding) =>
          `@group(0) @binding(${binding}) var ${name}: ${isTexture(name) ? "texture_2d<f32>" : "sampler"};`;
        const body = range(4 * textures, (n) => `_ = textureGather(0, t${n >> 2}, s${n % 4}, vec2(0.0));`);
        const texture = gpu.texture({ size: [1, 1], format: "r8unorm" });
        const args = Object.fromEntries(names.map((name) => [name, isTexture(name) ? texture : {}]));
        gpu.kernel(kernelWith(names.map(declared).join(""), body.join(""))).launch(args, ONE);
      };
      launch(4);
      assertThrows(() => launch(5), "limit", /pairs.* 20/);
    });

    test("stays one when it is saved", PHONE, async (gpu) => {
      const profile = JSON.parse(JSON.stringify(gpu.properties));
      assert.isTrue(await withRuntime({ ...defaults, profile }, ({ properties }) => properties.isCompatibility));
    });
  });

  describe("a profile with no optional features", () => {
    const DEFAULT = { profile: "webgpu-default" };

    test("hides float32 filtering", DEFAULT, (gpu) => {
      const declarations = "@group(0) @binding(0) var t: texture_2d<f32>; @group(0) @binding(1) var s: sampler;";
      const kernel = gpu.kernel(kernelWith(declarations, "_ = textureSampleLevel(t, s, vec2(0.0), 0);"));
      const t = gpu.texture({ size: [1, 1], format: "r32float" });
      kernel.launch({ t, s: {} }, ONE);
      assertThrows(() => kernel.launch({ t, s: { minFilter: "linear" } }, ONE), "compile", /float32-filterable/);
    });

    test("hides the optional kinds of storage texture", DEFAULT, (gpu) => {
      for (const type of ["bgra8unorm, write", "r8unorm, write", "r16unorm, write", "rgba8unorm, read_write"]) {
        const kernel = gpu.kernel(kernelWith(`@group(0) @binding(0) var t: texture_storage_2d<${type}>;`, "_ = t;"));
        assertThrows(() => kernel.launch({}, ONE), "unsupported", new RegExp(type.split(",")[0]));
      }
    });
  });

  describe("a saved profile with no core feature", () => {
    const profile = { formatVersion: 1, backend: "webgpu", features: ["timestamp-query"] };
    test("is of a core device, as older browsers had no other", { profile }, (gpu) => {
      assert.isFalse(gpu.properties.isCompatibility);
    });
  });
}
