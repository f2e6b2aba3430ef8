// Filtering is decided for each pair of a texture and a sampler.
import { assert } from "chai";
import { assertContents, assertRejects, assertThrows } from "../support/index.js";
import { kernelWith } from "../support/kernels.js";
import { WEBGPU, onRuntime } from "../support/runtimes.js";
import { rowTexture } from "../support/textures.js";

const test = onRuntime(it, { ...WEBGPU, profile: "webgpu-default" });
const [ONE, LINEAR] = [{ threads: 1 }, { magFilter: "linear" }];

const withTextures = (scalar, body) =>
  kernelWith(
    `@group(0) @binding(0) var colours: texture_2d<f32>; @group(0) @binding(1) var blend: sampler;
    @group(0) @binding(2) var rough: texture_2d<${scalar}>; @group(0) @binding(3) var pick: sampler;
    @group(0) @binding(4) var<storage, read_write> out: array<f32>;
    fn red(t: texture_2d<f32>, s: sampler, u: f32) -> f32 { return textureSampleLevel(t, s, vec2(u), 0).r; }
    fn nearest(s: sampler, t: texture_2d<f32>) -> f32 { return textureSampleLevel(t, s, vec2(0.75), 0).r; }`,
    `out[0] = round(10 * red(colours, blend, 0.5)); out[1] = ${body};`,
  );

/** A black and a red texel to blend, and the texels 3 and 5 in a format that cannot be filtered. */
function argsFor(gpu, format = "r32float") {
  const texels = format === "r32float" ? new Float32Array([3, 5]) : new Uint32Array([3, 5]);
  const colours = rowTexture(gpu.device, "rgba8unorm", new Uint32Array([0, 255]));
  return { colours, blend: LINEAR, rough: rowTexture(gpu.device, format, texels), pick: {}, out: gpu.zeros("f32", 2) };
}

describe("with no float32 filtering", () => {
  for (const [how, body] of [
    ["only loads from", "textureLoad(rough, vec2(1, 0), 0).r"],
    ["picks through another function from", "nearest(pick, rough)"],
  ]) {
    test(`a kernel filters one texture and ${how} an r32float one, or a view of it`, async (gpu) => {
      for (const asGiven of [(texture) => texture, (texture) => texture.createView()]) {
        const args = argsFor(gpu);
        gpu.kernel(withTextures("f32", body)).launch({ ...args, rough: asGiven(args.rough) }, ONE);
        await assertContents(args.out, [5, 5]);
      }
    });
  }

  test("filtering r32float is refused, even through a view and where the adapter could", async (gpu) => {
    const [kernel, args] = [gpu.kernel(withTextures("f32", "red(rough, blend, 0.5)")), argsFor(gpu)];
    assertThrows(() => kernel.launch(args, ONE), "compile", /"blend" filters "rough".*float32-filterable/);
    kernel.launch({ ...args, rough: args.rough.createView() }, ONE);
    await assertRejects(args.out.read(), "invalid-argument", /filter/i);
  });
});

describe("a sampler", () => {
  const GATHER = withTextures("u32", "f32(textureGather(0, rough, pick, vec2(0.5)).y)");

  test("that gathers integers compiles ahead, to the pipeline that a launch uses", async (gpu) => {
    const args = argsFor(gpu, "r32uint");
    await gpu.kernel(GATHER).compile();
    gpu.kernel(GATHER).launch(args, ONE);
    await assertContents(args.out, [5, 5]);
    assert.equal(gpu.stats().pipelinesCompiled, 1);
  });

  test("that gathers depths compiles ahead", async (gpu) => {
    const declarations = "@group(0) @binding(0) var t: texture_depth_2d; @group(0) @binding(1) var s: sampler;";
    assert.deepEqual(await gpu.kernel(kernelWith(declarations, "_ = textureGather(t, s, vec2(0.5));")).compile(), []);
  });

  test("must not filter integers", (gpu) => {
    const args = { ...argsFor(gpu, "r32uint"), pick: LINEAR };
    assertThrows(() => gpu.kernel(GATHER).launch(args, ONE), "compile", /"pick" filters.*"rough"/);
  });

  test("may share a function with one that filters, and take a view", async (gpu) => {
    const args = argsFor(gpu);
    const rough = rowTexture(gpu.device, "rgba8unorm", new Uint32Array([0, 255])).createView();
    gpu.kernel(withTextures("f32", "red(rough, pick, 0.75)")).launch({ ...args, rough }, ONE);
    await assertContents(args.out, [5, 1]);
  });

  test("may stop filtering with no new pipeline", async (gpu) => {
    const [kernel, args] = [gpu.kernel(withTextures("f32", "red(colours, pick, 0.75)")), argsFor(gpu)];
    for (const pick of [LINEAR, {}]) kernel.launch({ ...args, pick }, ONE);
    await assertContents(args.out, [5, 1]);
    assert.equal(gpu.stats().pipelinesCompiled, 1);
  });

  test("filters r32float exactly where the device has the feature", { profile: undefined }, async (gpu) => {
    const args = argsFor(gpu);
    const launch = () => gpu.kernel(withTextures("f32", "round(red(rough, blend, 0.5))")).launch(args, ONE);
    if (!gpu.properties.features.includes("float32-filterable")) return assertThrows(launch, "compile");
    launch();
    await assertContents(args.out, [5, 4]);
  });
});
