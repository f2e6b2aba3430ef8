// Buffers and textures that pass between a runtime and the app's own WebGPU code.
import { assert } from "chai";
import { createRuntime } from "sluice-gpu";
import { requestDevice } from "../support/faults.js";
import { assertContents, assertRejects, assertThrows } from "../support/index.js";
import { ADD, BROKEN, add, copyOf, kernelWith } from "../support/kernels.js";
import { assertRefused, launcher } from "../support/refusals.js";
import { WEBGPU, onRuntime, range, withRuntime } from "../support/runtimes.js";
import { BRIGHTEN, redOf, rowTexture } from "../support/textures.js";

const test = onRuntime(it, WEBGPU);
const ONE = { threads: 1 };
const OUT = "@group(0) @binding(9) var<storage, read_write> out: array<f32>;";
const floats = (device, values, usage) => rowTexture(device, "r32float", new Float32Array(values), usage);

async function readAsApp(device, { buffer, offset, size }) {
  const staging = device.createBuffer({ size, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });
  const encoder = device.createCommandEncoder();
  encoder.copyBufferToBuffer(buffer, offset, staging, 0, size);
  device.queue.submit([encoder.finish()]);
  await staging.mapAsync(GPUMapMode.READ);
  return [...new Float32Array(staging.getMappedRange())];
}

function appBuffer(device, values, usage = GPUBufferUsage.COPY_SRC) {
  const buffer = device.createBuffer({ size: 4 * values.length, usage, mappedAtCreation: true });
  new Float32Array(buffer.getMappedRange()).set(values);
  buffer.unmap();
  return buffer;
}

async function isDestroyed(device, buffer) {
  device.pushErrorScope("validation");
  device.queue.writeBuffer(buffer, 0, new Uint32Array(1));
  return (await device.popErrorScope()) !== null;
}

describe("a runtime's device", () => {
  test("has the adapter's full limits and compute features", async ({ device, properties }) => {
    const adapter = await navigator.gpu.requestAdapter({ powerPreference: "high-performance" });
    for (const name in adapter.limits) {
      if (typeof adapter.limits[name] === "number")
        assert.equal(properties[name], Math.min(adapter.limits[name], 2 ** 42), name);
    }
    for (const feature of ["shader-f16", "subgroups", "timestamp-query"]) {
      assert.equal(properties.features.includes(feature), adapter.features.has(feature), feature);
    }
    assert.instanceOf(device, GPUDevice);
  });

  test("is never made stronger by a profile", { profile: { maxBindGroups: 99, features: ["imaginary"] } }, (gpu) => {
    assert.deepInclude(gpu.properties, { maxBindGroups: gpu.device.limits.maxBindGroups, features: [] });
  });

  it("must be a device, and comes from the gpu that is given", async () => {
    await assertRejects(createRuntime({ device: await navigator.gpu.requestAdapter() }), "invalid-argument", /device/);
    await assertRejects(createRuntime({ gpu: {} }), "invalid-argument", /gpu/);
    await assertRejects(createRuntime({ gpu: { requestAdapter: async () => null } }), "unavailable", /adapter/);
  });
});

describe("expose", () => {
  test("leaves a buffer open to copies from a GPUBuffer, even its own", async (gpu) => {
    const x = gpu.from(range(64));
    x.copyFrom(x.expose().buffer);
    x.copyFrom(appBuffer(gpu.device, [7, 8]), 1);
    await assertContents(x, [0, 7, 8, ...range(64).slice(3)]);
  });

  test("submits recorded work, and gives the range of a view for every usage", async (gpu) => {
    const x = gpu.from([1, 2, 3]);
    add(gpu, x, 1);
    const exposed = x.view(1).expose();
    assert.include(exposed, { offset: 4, size: 8 });
    assert.deepEqual(await readAsApp(gpu.device, exposed), [3, 4]);
    for (const usage of ["STORAGE", "VERTEX", "INDEX", "INDIRECT", "UNIFORM", "COPY_SRC", "COPY_DST"]) {
      assert.isAbove(exposed.buffer.usage & GPUBufferUsage[usage], 0, usage);
    }
  });

  test("gives zeros on recycled memory, and lets data pass both ways", async (gpu) => {
    gpu.from([7, 7]).dispose();
    const x = gpu.zeros("f32", 2);
    const exposed = x.expose();
    assert.deepEqual(await readAsApp(gpu.device, exposed), [0, 0]);
    gpu.device.queue.writeBuffer(exposed.buffer, 0, new Float32Array([1, 2]));
    add(gpu, x, 1);
    x.write([9], 1);
    gpu.flush();
    assert.deepEqual(await readAsApp(gpu.device, exposed), [2, 9]);
    assert.strictEqual(x.expose().buffer, exposed.buffer);
  });

  test("keeps the buffer until its last handle is disposed, and then destroys it after recorded work", async (gpu) => {
    const x = gpu.from([1]);
    const [{ buffer }, clone] = [x.expose(), x.clone()];
    x.dispose();
    gpu.trim();
    const copy = copyOf(gpu, clone);
    clone.dispose();
    assert.notStrictEqual(copyOf(gpu, copy).expose().buffer, buffer);
    await assertContents(copy, [1]);
    assert.isTrue(await isDestroyed(gpu.device, buffer));
  });

  test("is refused in a rehearsal", async (gpu) => {
    const x = gpu.from([1]);
    await gpu.rehearse(() => assertThrows(() => x.expose(), "not-executed"));
  });
});

describe("copyFrom a GPUBuffer", () => {
  test("keeps call order, and lets the app destroy the source at once", async (gpu) => {
    const [x, source] = [gpu.from([1, 2, 3]), appBuffer(gpu.device, [8, 9])];
    const before = copyOf(gpu, x);
    x.copyFrom(source, 1);
    source.destroy();
    add(gpu, x, 1);
    await assertContents(before, [1, 2, 3]);
    await assertContents(x, [2, 9, 10]);
  });

  test("refuses at the call what can be seen there", (gpu) => {
    const [{ device }, x] = [gpu, gpu.zeros("f32", 2)];
    const mapped = device.createBuffer({ size: 4, usage: GPUBufferUsage.COPY_SRC, mappedAtCreation: true });
    assertThrows(() => x.copyFrom(mapped), "invalid-argument", /mapped/);
    assertThrows(() => x.copyFrom(appBuffer(device, [1], GPUBufferUsage.VERTEX)), "invalid-argument", /COPY_SRC/);
    assertThrows(() => x.copyFrom(appBuffer(device, [1, 2]), 1), "invalid-argument", /fit/);
    assertThrows(() => x.copyFrom(floats(device, [1])), "invalid-argument", /GPUTexture/);
  });

  test("is what a launch recommends when it is given one", (gpu) => {
    const launch = launcher(gpu.kernel(ADD), { k: 1, x: gpu.zeros("f32", 1) });
    const raw = appBuffer(gpu.device, [1]);
    return assertRefused(gpu, launch, {
      "invalid-argument": ["k", "x"].map((name) => [() => launch({ [name]: raw }), `"${name}"`, "copyFrom"]),
    });
  });

  test("that is destroyed spoils only its destination", async (gpu) => {
    const [x, other, source] = [gpu.zeros("f32", 1), gpu.from([1]), appBuffer(gpu.device, [1])];
    source.destroy();
    add(gpu, other, 1);
    x.copyFrom(source);
    add(gpu, other, 1);
    await assertRejects(x.read(), "invalid-argument", /destroyed/i);
    await assertContents(other, [3]);
  });
});

describe("textures", () => {
  test("are read and written, as textures or views, before the launch returns", async (gpu) => {
    for (const given of [(texture) => texture, (texture) => texture.createView()]) {
      const [source, sink] = [floats(gpu.device, [1, 2]), floats(gpu.device, [0, 0])];
      gpu.kernel(BRIGHTEN).launch({ source: given(source), sink: given(sink) }, { threads: 2 });
      source.destroy();
      const red = redOf(gpu, given(sink), 2);
      sink.destroy();
      await assertContents(red, [2, 4]);
    }
  });

  test("of each dimension and sample type are bound as declared", async (gpu) => {
    const usage = GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.STORAGE_BINDING;
    const kinds = [
      ["texture_1d<u32>", { size: [4], format: "r32uint", dimension: "1d" }],
      ["texture_2d_array<i32>", { size: [4, 4, 1], format: "rgba8sint" }],
      ["texture_3d<f32>", { size: [4, 4, 4], format: "rgba16float", dimension: "3d" }],
      ["texture_cube<f32>", { size: [4, 4, 6], format: "rgba8unorm" }],
      ["texture_depth_2d", { size: [4, 4], format: "depth24plus-stencil8", usage: GPUTextureUsage.TEXTURE_BINDING }],
      ["texture_2d<u32>", { size: [4, 4], format: "depth24plus-stencil8", usage: GPUTextureUsage.TEXTURE_BINDING }],
      ["texture_storage_2d<r32uint, read_write>", { size: [4, 4], format: "r32uint", mipLevelCount: 2 }],
    ];
    for (const [type, descriptor] of kinds) {
      const [t, out] = [gpu.device.createTexture({ usage, ...descriptor }), gpu.zeros("f32", 1)];
      const body = `out[0] = f32(textureDimensions(t)${type.includes("1d") ? "" : ".x"});`;
      gpu.kernel(kernelWith(`${OUT} @group(1) @binding(0) var t: ${type};`, body)).launch({ t, out }, ONE);
      await assertContents(out, [4]);
    }
  });

  test("are refused at the call for their class, format or usage, or for being read and written", (gpu) => {
    const { device } = gpu;
    const [source, sink] = [floats(device, [1]), floats(device, [0])];
    const launch = launcher(gpu.kernel(BRIGHTEN), { source, sink });
    const row = (name, given, ...mentions) => [() => launch({ [name]: given }), `"${name}"`, ...mentions];
    const view = sink.createView();
    return assertRefused(gpu, launch, {
      "invalid-argument": [
        ...[undefined, 1, {}, gpu.from([1]), appBuffer(device, [1])].map((given) => row("source", given, "GPUTexture")),
        row("sink", rowTexture(device, "rgba8unorm", new Uint8Array(4)), "r32float", "rgba8unorm"),
        row("sink", floats(device, [0], GPUTextureUsage.TEXTURE_BINDING), "STORAGE_BINDING"),
        row("source", floats(device, [0], GPUTextureUsage.STORAGE_BINDING), "TEXTURE_BINDING"),
      ],
      aliasing: [row("sink", source, '"source"'), [() => launch({ source: view, sink: view }), '"sink"', '"source"']],
    });
  });

  const multisampled = { sampleCount: 4, usage: GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.RENDER_ATTACHMENT };
  const formats = (...names) => names.map((format) => [{ format }, format]);
  /** For each type, a descriptor that suits it, and those that do not, with what the message must mention. */
  const SUITABLE = {
    "texture_2d<f32>": [
      {},
      ...formats("r32uint", "r32sint", "stencil8"),
      [multisampled, "sampleCount"],
      [{ dimension: "3d" }, "2d", "3d"],
      [{ dimension: "1d", size: [4] }, "2d", "1d"],
    ],
    "texture_2d<u32>": [{ format: "r32uint" }, ...formats("r32sint", "r32float")],
    "texture_2d<i32>": [{ format: "r32sint" }, ...formats("r32uint", "r32float", "stencil8")],
    texture_depth_2d: [{ format: "depth16unorm" }, ...formats("rgba8unorm", "stencil8")],
    "texture_multisampled_2d<f32>": [multisampled, [{}, "sampleCount"]],
    "texture_1d<f32>": [{ dimension: "1d", size: [4] }, [{}, "1d", "2d"]],
    "texture_3d<f32>": [{ dimension: "3d" }, [{}, "3d", "2d"]],
    "texture_cube<f32>": [{ size: [4, 4, 6] }, [{ size: [4, 4, 5] }, "layers", "5"]],
    "texture_cube_array<f32>": [{ size: [4, 4, 12] }, [{ size: [4, 4, 7] }, "layers", "7"]],
    "texture_storage_3d<rgba8unorm, write>": [
      { dimension: "3d", usage: GPUTextureUsage.STORAGE_BINDING },
      [{ usage: GPUTextureUsage.STORAGE_BINDING }, "3d", "2d"],
    ],
  };
  test("are refused at the call where they do not suit the binding's type", async (gpu) => {
    const usual = { size: [4, 4], format: "rgba8unorm", usage: GPUTextureUsage.TEXTURE_BINDING };
    const create = (descriptor) => gpu.device.createTexture({ ...usual, ...descriptor });
    for (const [type, [suitable, ...misfits]] of Object.entries(SUITABLE)) {
      const kernel = gpu.kernel(kernelWith(`@group(0) @binding(0) var t: ${type};`, "_ = t;"));
      const launch = launcher(kernel, { t: create(suitable) });
      const rows = misfits.map(([misfit, ...mentions]) => [() => launch({ t: create(misfit) }), '"t"', ...mentions]);
      await assertRefused(gpu, launch, { "invalid-argument": rows });
    }
  });

  test("whose fault shows only later spoil that launch alone", async (gpu) => {
    const destroyed = floats(gpu.device, [1]);
    destroyed.destroy();
    const x = gpu.from([0]);
    for (const texture of [destroyed, rowTexture(gpu.device, "r32uint", new Uint32Array(1)).createView()]) {
      add(gpu, x, 1);
      const spoilt = redOf(gpu, texture, 1);
      add(gpu, x, 1);
      await assertRejects(spoilt.read(), "invalid-argument");
    }
    await assertContents(x, [4]);
    await assertContents(redOf(gpu, floats(gpu.device, [3])), [3]);
  });

  test("written from spoilt data, or by a launch that fails, are reported by sync", async (gpu) => {
    const sink = floats(gpu.device, [0]);
    const declarations = `@group(0) @binding(0) var<storage> x: array<f32>;
      @group(0) @binding(1) var sink: texture_storage_2d<r32float, write>;`;
    const paint = gpu.kernel(kernelWith(declarations, "textureStore(sink, vec2(0), vec4(x[0]));"));
    paint.launch({ x: copyOf(gpu, gpu.from([1]), BROKEN), sink }, ONE);
    await assertRejects(gpu.sync(), "compile");
    sink.destroy();
    paint.launch({ x: [1], sink }, ONE);
    await assertRejects(gpu.sync(), "invalid-argument", /destroyed/i);
  });

  test("that only look like one spoil their launch alone", async (gpu) => {
    await assertRejects(
      redOf(gpu, { __proto__: { [Symbol.toStringTag]: "GPUTextureView" }, width: 1 }).read(),
      "invalid-argument",
    );
    await assertContents(redOf(gpu, floats(gpu.device, [3])), [3]);
  });

  it("of a format that is unknown, or that the device lacks, fail to compile", async () => {
    const device = await (await navigator.gpu.requestAdapter()).requestDevice();
    const gpu = await createRuntime({ device });
    for (const format of ["r16unorm", "rgba7unorm"]) {
      const declaration = `@group(0) @binding(0) var sink: texture_storage_2d<${format}, write>;`;
      const paint = gpu.kernel(kernelWith(declaration, "textureStore(sink, vec2(0), vec4(1.0));"));
      await assertRejects(paint.compile(), "compile");
    }
    await assertContents(redOf(gpu, floats(device, [3])), [3]);
    gpu.dispose();
    device.destroy();
  });
});

describe("samplers", () => {
  const SAMPLE = kernelWith(
    `${OUT} @group(0) @binding(0) var t: texture_2d<f32>; @group(0) @binding(1) var s: sampler;
    @group(0) @binding(2) var<uniform> u: f32;`,
    "out[0] = textureSampleLevel(t, s, vec2(u, 0.5), 0).r;",
  );
  const sample = async (gpu, t, s, u) => {
    const out = gpu.empty("f32", 1);
    gpu.kernel(SAMPLE).launch({ t, s, u, out }, ONE);
    return (await out.read())[0];
  };

  test("filter and wrap as their descriptor says", async (gpu) => {
    const t = rowTexture(gpu.device, "rgba8unorm", new Uint32Array([0, 255]));
    for (const given of [t, t.createView()]) {
      assert.closeTo(await sample(gpu, given, { magFilter: "linear" }, 0.5), 0.5, 0.01);
      assert.equal(await sample(gpu, given, {}, 1.25), 1);
      assert.equal(await sample(gpu, given, { addressModeU: "repeat" }, 1.25), 0);
    }
  });

  it("that do not filter take a texture that cannot be filtered, and those that do fail", async () => {
    const device = await requestDevice();
    const gpu = await createRuntime({ ...WEBGPU, device });
    const t = floats(device, [3, 5]);
    // A texture is refused at the call. A view shows no format, so its fault comes with the bind group.
    for (const [code, given] of Object.entries({ compile: t, "invalid-argument": t.createView() })) {
      await assertRejects(sample(gpu, given, { magFilter: "linear" }, 0.5), code, /filter/i);
      assert.equal(await sample(gpu, given, {}, 0.75), 5);
    }
    gpu.dispose();
    device.destroy();
  });

  it("that filter one texture leave a kernel free to sample others that cannot be filtered", async () => {
    const declarations = `${OUT}
      @group(0) @binding(0) var colours: texture_2d<f32>; @group(0) @binding(1) var linear: sampler;
      @group(0) @binding(2) var rough: texture_2d<f32>; @group(0) @binding(3) var nearest: sampler;`;
    const body = `out[0] = textureSampleLevel(colours, linear, vec2(0.5), 0).r;
      out[1] = textureSampleLevel(rough, nearest, vec2(0.75), 0).r;`;
    const device = await requestDevice();
    await withRuntime({ ...WEBGPU, device }, async (gpu) => {
      const colours = rowTexture(device, "rgba8unorm", new Uint32Array([0, 255]));
      const depths = device.createTexture({
        size: [1],
        format: "depth16unorm",
        usage: GPUTextureUsage.TEXTURE_BINDING,
      });
      for (const [rough, expected] of [
        [floats(device, [3, 5]), 5],
        [depths, 0],
      ]) {
        const out = gpu.from([-1, -1]);
        const args = { colours, linear: { magFilter: "linear" }, rough, nearest: {}, out };
        gpu.kernel(kernelWith(declarations, body)).launch(args, ONE);
        const [blended, picked] = await out.read();
        assert.closeTo(blended, 0.5, 0.01);
        assert.equal(picked, expected);
      }
    });
    device.destroy();
  });

  test("compare depths", async (gpu) => {
    const t = gpu.device.createTexture({ size: [1], format: "depth16unorm", usage: GPUTextureUsage.TEXTURE_BINDING });
    const declarations = `${OUT} @group(0) @binding(0) var t: texture_depth_2d;
      @group(0) @binding(1) var s: sampler_comparison;`;
    const kernel = gpu.kernel(kernelWith(declarations, "out[0] = textureSampleCompareLevel(t, s, vec2(0.5), 0.5);"));
    const out = gpu.zeros("f32", 128);
    range(2, (i) => kernel.launch({ t, s: { compare: ["greater", "less"][i] }, out: out.view(64 * i) }, ONE));
    const results = await out.read();
    assert.deepEqual([results[0], results[64]], [1, 0]);
  });
});
