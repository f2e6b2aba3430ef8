// Handles on the app's own buffers and textures.
import { assert } from "chai";
import { assertContents, assertRejects, assertThrows } from "../support/index.js";
import { ADD, BROKEN, COPY, COUNT, SHIFT, add, copyOf, kernelWith, shift } from "../support/kernels.js";
import { DRY, WEBGPU, onRuntime, range, withRuntime } from "../support/runtimes.js";
import { assertWords, rowTexture, wordTexture } from "../support/textures.js";

const test = onRuntime(it, WEBGPU);
const { COPY_SRC, COPY_DST, STORAGE, UNIFORM } = GPUBufferUsage;
const EVERY_TEXTURE_USAGE =
  GPUTextureUsage.COPY_SRC | GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.STORAGE_BINDING;

function appBuffer({ device }, values, usage = STORAGE | COPY_SRC | COPY_DST) {
  const buffer = device.createBuffer({ size: 4 * values.length, usage, mappedAtCreation: true });
  new Float32Array(buffer.getMappedRange()).set(values);
  buffer.unmap();
  return buffer;
}

const appTexture = ({ device }, words, usage = EVERY_TEXTURE_USAGE) =>
  rowTexture(device, "r32uint", Uint32Array.from(words), usage);

for (const [kind, { make, wrap, spoil }] of Object.entries({
  buffer: {
    make: (gpu) => appBuffer(gpu, [1]),
    wrap: (gpu, object) => gpu.wrap(object, "u32"),
    spoil: (gpu, x) => gpu.kernel(BROKEN).launch({ src: gpu.zeros("f32", 1), dst: x.as("f32") }, { threads: 1 }),
  },
  texture: {
    make: (gpu) => appTexture(gpu, [1], EVERY_TEXTURE_USAGE | GPUTextureUsage.COPY_DST),
    wrap: (gpu, object) => gpu.wrap(object),
    spoil(gpu, texture) {
      const x = gpu.zeros("f32", 1);
      gpu.kernel(BROKEN).launch({ src: gpu.zeros("f32", 1), dst: x }, { threads: 1 });
      texture.copyFrom(x);
    },
  },
})) {
  describe(`a failure of a wrapped ${kind}`, () => {
    test("reaches its next wrap, and is forgotten once it has been reported", async (gpu) => {
      const object = make(gpu);
      gpu.scope(() => spoil(gpu, wrap(gpu, object)));
      const read = () => gpu.scope(() => wrap(gpu, object).read());
      await assertRejects(read(), "compile");
      assert.isNotEmpty(await read());
    });

    test("reaches sync, although no submit failed", async (gpu) => {
      const graph = gpu.capture(() => gpu.zeros("u32", 1));
      gpu.scope(() => wrap(gpu, make(gpu)).copyFrom(graph.result));
      await assertRejects(gpu.sync(), "not-executed");
    });

    test("follows a write to it once it is destroyed", async (gpu) => {
      const object = make(gpu);
      const handle = wrap(gpu, object);
      object.destroy();
      handle.write(Uint32Array.of(2));
      await assertRejects(gpu.sync(), "invalid-argument", /destroyed/i);
    });
  });
}

describe("a wrapped buffer", () => {
  test("is the app's own memory, takes batched work, and outlives its handle", { memoryLimit: 256 }, async (gpu) => {
    const values = range(256);
    const buffer = appBuffer(gpu, values);
    await gpu.kernel(ADD).compile();
    const x = gpu.wrap(buffer, "f32");
    assert.include(x, { dtype: "f32", length: 256 });
    range(5, () => add(gpu, x, 2));
    assert.include(gpu.stats(), { handles: 1, bytesInUse: 0, pendingLaunches: 5, submits: 0 });
    assert.strictEqual(x.expose().buffer, buffer);
    x.dispose();
    gpu.trim();
    await assertContents(
      gpu.wrap(buffer, "f32"),
      range(256, (i) => i + 10),
    );
  });

  test("takes writes, fills, views and built-ins in call order", async (gpu) => {
    const x = gpu.wrap(appBuffer(gpu, range(8192)), "f32");
    const sum = gpu.reduce(x.view(1, 3), "sum");
    x.write(new Float32Array(8192).fill(2));
    const middle = copyOf(gpu, x.view(5, 2));
    x.fill(7);
    await Promise.all([assertContents(sum, [6]), assertContents(middle, [2, 2]), assertContents(x.view(8191), [7])]);
  });

  test("stays locked when it is disposed and wrapped again, and keeps its bind groups", async (gpu) => {
    const [buffer, dst] = [appBuffer(gpu, Array(8192).fill(1)), gpu.empty("f32", 1)];
    await gpu.kernel(COPY).compile();
    const copy = () => gpu.scope(() => gpu.kernel(COPY).launch({ src: gpu.wrap(buffer, "f32"), dst }, { threads: 1 }));
    copy();
    gpu.scope(() => gpu.wrap(buffer, "f32").write(new Float32Array(8192).fill(2)));
    await assertContents(dst, [1]);
    const { bindGroupsCreated } = gpu.stats();
    copy();
    await assertContents(dst, [2]);
    assert.include(gpu.stats(), { bindGroupsCreated });
  });

  test("shares one allocation with other wraps of it, and with the buffer that exposed it", async (gpu) => {
    const [buffer, ours] = [appBuffer(gpu, [1, 2]), gpu.from([1, 2, 3])];
    const again = gpu.wrap(ours.expose().buffer, "f32");
    assert.include(again, { length: 3, isUnique: false });
    for (const [src, dst] of [range(2, () => gpu.wrap(buffer, "f32")), [ours, again]]) {
      assertThrows(() => gpu.kernel(COPY).launch({ src, dst }, { threads: 2 }), "aliasing");
    }
    gpu.kernel(BROKEN).launch({ src: gpu.from([1]), dst: ours }, { threads: 1 });
    await assertRejects(again.read(), "compile");
    again.fill(4);
    const { buffer: exposed } = ours.expose();
    ours.dispose();
    await assertContents(again, [4, 4, 4]);
    again.dispose();
    assertThrows(() => gpu.wrap(exposed, "f32"), "disposed", /expose/);
  });

  test("needs each usage only at the call that uses it", async (gpu) => {
    const only = (usage, dtype = "f32") => gpu.wrap(appBuffer(gpu, Array(512).fill(0), usage), dtype);
    const [x, groups] = [gpu.from([1]), gpu.zeros("u32", 1)];
    const refusals = [
      [() => add(gpu, only(UNIFORM), 1), /"x".*STORAGE/],
      [() => add(gpu, x, only(STORAGE)), /"k".*UNIFORM/],
      [() => add(gpu, only(STORAGE | COPY_DST).view(1), 1), /COPY_SRC/],
      [() => gpu.kernel(COUNT).launch({ groups }, { indirectWorkgroups: only(STORAGE, "u32") }), /INDIRECT/],
      [() => only(STORAGE).write([1]), /COPY_DST/],
      [() => only(STORAGE).fill(0), /COPY_DST/],
      [() => only(COPY_DST).fill(1), /STORAGE/],
      [() => only(COPY_SRC).copyFrom(x), /COPY_DST/],
      [() => only(COPY_SRC).copyFrom(appBuffer(gpu, [1])), /COPY_DST/],
      [() => x.copyFrom(only(STORAGE).view(0, 1)), /COPY_SRC/],
      [() => gpu.reduce(only(COPY_SRC), "sum"), /STORAGE/],
    ];
    for (const [call, pattern] of refusals) assertThrows(call, "invalid-argument", pattern);
    await assertRejects(only(STORAGE).read(), "invalid-argument", /COPY_SRC/);
    add(gpu, x, gpu.wrap(appBuffer(gpu, [5], UNIFORM), "f32"));
    await assertContents(x, [6]);
  });

  test("is refused if it is mapped, ends inside a word, or is no buffer", async (gpu) => {
    const create = (descriptor) => gpu.device.createBuffer({ size: 4, usage: STORAGE, ...descriptor });
    const refusals = [
      [[create({ mappedAtCreation: true }), "f32"], /mapped/],
      [[create({ size: 6 }), "u8"], /multiple of 4/],
      [[create()], /dtype/],
      [[create(), "f64"], /dtype/],
      [[gpu.zeros("f32", 1), "f32"], /GPUBuffer or a GPUTexture/],
      [[], /GPUBuffer or a GPUTexture/],
      [[appTexture(gpu, [1]), "u32"], /dtype/],
      [[appTexture(gpu, [1]).createView()], /GPUTextureView/],
    ];
    for (const [args, pattern] of refusals) assertThrows(() => gpu.wrap(...args), "invalid-argument", pattern);
    assert.equal(gpu.stats().handles, 1);
    await withRuntime(DRY, (dry) => assertThrows(() => dry.wrap(create(), "f32"), "unsupported", /dry/));
    await assertContents(gpu.wrap(create({ size: 0, usage: COPY_SRC }), "f32"), []);
  });

  test("that the app has destroyed fails the work on it, and the runtime works on", async (gpu) => {
    const buffer = appBuffer(gpu, [1]);
    const x = gpu.wrap(buffer, "f32");
    buffer.destroy();
    await assertRejects(copyOf(gpu, x).read(), "invalid-argument");
    await assertContents(copyOf(gpu, gpu.from([2])), [2]);
  });
});

describe("a wrapped texture", () => {
  test("makes a frame one submit, by the next microtask, and then creates nothing", async (gpu) => {
    const textures = [appTexture(gpu, [1, 2]), appTexture(gpu, [0, 0])];
    await gpu.kernel(SHIFT).compile();
    const frame = async () => {
      const { submits } = gpu.stats();
      gpu.scope(() => {
        const [a, b] = textures.map((texture) => gpu.wrap(texture));
        range(10, () => [shift(gpu, a, b, 1), shift(gpu, b, a)]);
      });
      assert.include(gpu.stats(), { submits, pendingLaunches: 20 });
      await null;
      assert.include(gpu.stats(), { submits: submits + 1, pendingLaunches: 0 });
    };
    await frame();
    const { buffersCreated, bindGroupsCreated } = gpu.stats();
    await frame();
    assert.include(gpu.stats(), { buffersCreated, bindGroupsCreated });
    await assertWords(gpu.wrap(textures[0]), [21, 22]);
  });

  test("is one texture with its raw object, for aliasing and for failures", async (gpu) => {
    const [theirs, ours] = [appTexture(gpu, [1]), wordTexture(gpu, [2])];
    const spoilt = copyOf(gpu, gpu.from([1]), BROKEN);
    for (const [raw, handle] of [
      [theirs, gpu.wrap(theirs)],
      [ours.expose(), ours],
    ]) {
      for (const [src, dst] of [
        [raw, handle],
        [handle, raw],
        [handle, gpu.wrap(raw)],
      ]) {
        assertThrows(() => shift(gpu, src, dst), "aliasing");
      }
      handle.copyFrom(spoilt);
      const next = wordTexture(gpu, [0]);
      shift(gpu, raw, next);
      await assertRejects(next.read(), "compile");
    }
  });

  test("needs each usage only at the call that uses it", async (gpu) => {
    const sampled = gpu.wrap(
      gpu.device.createTexture({ size: [1], format: "r32uint", usage: GPUTextureUsage.TEXTURE_BINDING }),
    );
    const ours = wordTexture(gpu, [1]);
    assertThrows(() => sampled.write(new Uint32Array(1)), "invalid-argument", /COPY_DST/);
    assertThrows(() => ours.copyFrom(sampled), "invalid-argument", /COPY_SRC/);
    assertThrows(() => shift(gpu, ours, sampled), "invalid-argument", /STORAGE_BINDING/);
    await assertRejects(sampled.read(), "invalid-argument", /COPY_SRC/);
    shift(gpu, sampled, ours, 5);
    await assertWords(ours, [5]);
  });

  test("of depth, or with mip levels, is for kernels as it is", async (gpu) => {
    const create = (descriptor) => gpu.wrap(gpu.device.createTexture({ size: [4, 4], usage: 7, ...descriptor }));
    const [depth, mipped] = [create({ format: "depth32float" }), create({ format: "r8unorm", mipLevelCount: 3 })];
    const declarations = `@group(0) @binding(0) var depth: texture_depth_2d; @group(0) @binding(1) var mipped: texture_2d<f32>;
      @group(0) @binding(2) var<storage, read_write> out: vec2u;`;
    const out = gpu.zeros("u32", 2);
    const wgsl = kernelWith(declarations, "out = vec2(textureDimensions(depth).x, textureNumLevels(mipped));");
    gpu.kernel(wgsl).launch({ depth, mipped, out }, { threads: 1 });
    await assertContents(out, [4, 3]);
    await assertRejects(depth.read(), "unsupported", /only kernels/);
    assertThrows(() => depth.write(new Float32Array(16)), "unsupported", /only kernels/);
  });
});

describe("an exposed texture", () => {
  test("has the work so far, and is destroyed with its last handle", async (gpu) => {
    const [src, dst] = [wordTexture(gpu, [1, 2]), wordTexture(gpu, [0, 0])];
    shift(gpu, src, dst);
    const [raw, copy] = [dst.expose(), appTexture(gpu, [0, 0])];
    const copyAsApp = () => {
      const encoder = gpu.device.createCommandEncoder();
      encoder.copyTextureToTexture({ texture: raw }, { texture: copy }, [2]);
      gpu.device.queue.submit([encoder.finish()]);
    };
    copyAsApp();
    await assertWords(gpu.wrap(copy), [2, 1]);
    dst.dispose();
    gpu.device.pushErrorScope("validation");
    copyAsApp();
    assert.isNotNull(await gpu.device.popErrorScope());
  });
});

describe("a raw texture", () => {
  test("reuses its bind group, with a sampler too, until the runtime trims", async (gpu) => {
    const declarations = `@group(0) @binding(0) var t: texture_2d<f32>; @group(0) @binding(1) var s: sampler;
      @group(0) @binding(2) var<storage, read_write> out: f32;`;
    const kernel = gpu.kernel(
      kernelWith(declarations, "out = round(255 * textureSampleLevel(t, s, vec2(1.25), 0).r);"),
    );
    const t = rowTexture(gpu.device, "rgba8unorm", Uint8Array.of(10, 0, 0, 0, 20, 0, 0, 0));
    const out = gpu.zeros("f32", 1);
    const sampleBothWays = async () => {
      for (const [s, red] of [
        [{}, 20],
        [{ addressModeU: "repeat" }, 10],
      ]) {
        kernel.launch({ t, s, out }, { threads: 1 });
        await assertContents(out, [red]);
      }
      return gpu.stats().bindGroupsCreated;
    };
    assert.deepEqual([await sampleBothWays(), await sampleBothWays()], [2, 2]);
    gpu.trim();
    assert.equal(await sampleBothWays(), 4);
  });
});
