// A kernel for video frames, tested with no browser: a texture takes the frame's place.
import { assert } from "chai";
import { describe, it } from "node:test";
import { assertContents, assertThrows } from "../support/index.js";
import { declare, kernelWith } from "../support/kernels.js";
import { onRuntime, range } from "../support/runtimes.js";

const standIns = { main: ({ v0, red }) => (red[0] = v0[0]) };
const test = onRuntime(it, { backend: "dry", standIns });
const ONE = { threads: 1 };

const withVideos = (count) =>
  kernelWith(
    range(count, (n) => `@group(1) @binding(${n}) var v${n}: texture_external;`).join("") +
      declare("storage, read_write", "red", "f32"),
    range(count, (n) => `red += 255 * textureLoad(v${n}, vec2(0)).r;`).join(""),
  );

describe("a texture_external", () => {
  test("takes a colour texture, and gives the stand-in its texels", async (gpu) => {
    const [v0, red] = [gpu.texture({ size: [1, 1], format: "rgba8unorm" }), gpu.zeros("f32", 1)];
    v0.write(Uint8Array.of(9, 0, 0, 255));
    gpu.kernel(withVideos(1)).launch({ v0, red }, ONE);
    await assertContents(red, [9]);
    assert.equal(gpu.kernel(withVideos(1)).bindings.v0.kind, "texture");
  });

  test("refuses a texture that no frame could be", (gpu) => {
    const launch = (options) => () =>
      gpu.kernel(withVideos(1)).launch({ v0: gpu.texture(options), red: gpu.zeros("f32", 1) }, ONE);
    assertThrows(launch({ size: [1, 1], format: "r32float" }), "invalid-argument", /rgba8unorm.*r32float/);
    assertThrows(launch({ size: [1, 1, 2], format: "rgba8unorm" }), "invalid-argument", /one layer/);
  });

  test("counts as four textures", (gpu) => {
    gpu.kernel(withVideos(4));
    assertThrows(() => gpu.kernel(withVideos(5)), "limit", /20.*maxSampledTexturesPerShaderStage/);
  });

  for (const limit of ["maxSamplersPerShaderStage", "maxUniformBuffersPerShaderStage"]) {
    test(`counts once against ${limit}`, { profile: { [limit]: 1 } }, (gpu) => {
      gpu.kernel(withVideos(1));
      assertThrows(() => gpu.kernel(withVideos(2)), "limit", new RegExp(limit));
    });
  }
});
