import { assert } from "chai";
import { DeviceTexture } from "sluice-gpu";
import { assertContents, assertRejects, assertSameBytes, assertThrows, seededRandom } from "../index.js";
import { COPY, SHIFT, kernelWith, shift, shifted } from "../kernels.js";
import { onRuntime, range, withRuntime } from "../runtimes.js";
import { assertWords, wordTexture } from "../textures.js";

/** The formats that every device has, by the bytes of a texel, as the specification's table gives them. */
const FORMATS = {
  1: "r8unorm r8snorm r8uint r8sint",
  2: "rg8unorm rg8snorm rg8uint rg8sint r16uint r16sint r16float",
  4: `rgba8unorm rgba8unorm-srgb rgba8snorm rgba8uint rgba8sint bgra8unorm rg16uint rg16sint rg16float r32uint r32sint
      r32float rgb10a2uint rgb10a2unorm rg11b10ufloat rgb9e5ufloat`,
  8: "rgba16uint rgba16sint rgba16float rg32uint rg32sint rg32float",
  16: "rgba32uint rgba32sint rgba32float",
};
const WORDS = { size: [4, 2], format: "r32uint" };

/** No byte is so large that a float would be NaN, or an snorm −128, either of which a copy may change. */
function seededBytes(length, seed = 1) {
  const random = seededRandom(seed);
  return Uint8Array.from({ length }, () => 1 + 58 * random());
}

export function texturesSuite({ describe, it }, defaults) {
  const test = onRuntime(it, defaults);

  describe("a DeviceTexture", () => {
    test("refuses an array to read into, which it would leave empty", (gpu) => {
      const texture = gpu.texture({ size: [1], format: "r8uint" });
      return assertRejects(texture.read(new Uint8Array(1)), "invalid-argument", /no array/);
    });

    test("has its shape, reads as zeros, and takes no GPU memory until it is used", async (gpu) => {
      const texture = gpu.texture({ size: [3, 2, 4], format: "rg16float", dimension: "3d", label: "fog" });
      assert.instanceOf(texture, DeviceTexture);
      assert.include(texture, { width: 3, height: 2, depth: 4, format: "rg16float", label: "fog", isDisposed: false });
      assert.include(gpu.texture({ size: [5], format: "r8unorm" }), { width: 5, height: 1, depth: 1, label: "" });
      assert.include(gpu.stats(), { handles: 2, bytesInUse: 101, bytesReserved: 0 });
      assert.deepEqual(gpu.liveBuffers()[0], { label: "fog", dtype: "f16", byteLength: 96 });
      assert.deepEqual(await texture.read(), new Uint8Array(96));
    });

    test("of every format keeps its bytes through a write, each kind of copy, and a read", async (gpu) => {
      const formats = Object.entries(FORMATS).flatMap(([bytes, names]) => names.split(/\s+/).map((it) => [it, bytes]));
      const trips = formats.map(async ([format, texelBytes], seed) => {
        const [first, second, third] = range(3, () => gpu.texture({ size: [5, 3], format }));
        const [bytes, between] = [seededBytes(15 * texelBytes, seed), gpu.empty("u8", 15 * texelBytes)];
        first.write(bytes);
        second.copyFrom(first);
        between.copyFrom(second);
        third.copyFrom(between);
        assertSameBytes(await between.read(), bytes, format);
        assertSameBytes(await third.read(), bytes, format);
      });
      await Promise.all(trips);
    });

    test("goes to and from any part of a buffer, at any width, depth and number of bands", async (gpu) => {
      const shapes = [
        ...[1, 3, 255, 256, 257].map((width) => [{ size: [width, 7], format: "r8uint" }, 1]),
        [{ size: [16, 3], format: "rgba32uint" }, 16],
        [{ size: [3, 5, 7], format: "rg8uint" }, 2],
        [{ size: [64, 3, 2], format: "r32uint", dimension: "3d" }, 4],
        // Its padded rows take 11 MB, so the bands end in the middle of layers.
        [{ size: [3, 1001, 45], format: "r8uint" }, 1],
      ];
      for (const [options, texelBytes] of shapes) {
        const length = options.size.reduce((product, side) => product * side, texelBytes);
        const [bytes, what] = [seededBytes(4 + length), JSON.stringify(options)];
        const [texture, written] = [gpu.texture(options), gpu.texture(options)];
        texture.copyFrom(gpu.from(bytes).view(4));
        written.write(bytes.subarray(4));
        const back = gpu.from(new Uint8Array(4 + length).fill(99));
        back.copyFrom(written, 4);
        assertSameBytes(await texture.read(), bytes.subarray(4), what);
        assertSameBytes(await back.read(), bytes.fill(99, 0, 4), what);
      }
    });

    test("holds texels where a kernel finds them", async (gpu) => {
      const [src, dst] = [gpu.texture({ ...WORDS, size: [3, 2] }), gpu.texture({ ...WORDS, size: [3, 2] })];
      src.copyFrom(gpu.from([1, 2, 3, 4, 5, 6], "u32"));
      shift(gpu, src, dst, 10);
      await assertWords(dst, [12, 13, 11, 15, 16, 14]);
    });

    test("takes writes in call order with launches and reads", async (gpu) => {
      const [a, b] = [wordTexture(gpu, [1, 2]), wordTexture(gpu, [0, 0])];
      const words = Uint32Array.of(5, 6);
      shift(gpu, a, b, 10);
      a.write(words);
      words.fill(0);
      const before = assertWords(a, [5, 6]);
      shift(gpu, b, a, 100);
      await Promise.all([before, assertWords(a, [111, 112])]);
    });

    test("reads as zeros when it comes from the pool, and never takes the place of another shape", async (gpu) => {
      wordTexture(gpu, [7, 7, 7]).dispose();
      const others = [gpu.texture({ size: [1, 3], format: "r32uint" }), gpu.texture({ size: [3], format: "r32sint" })];
      for (const other of [...others, gpu.zeros("u32", 3)]) other.copyFrom(gpu.zeros("u32", 3));
      const [src, dst] = [gpu.texture({ size: [3], format: "r32uint" }), wordTexture(gpu, [9, 9, 9])];
      dst.write(Uint32Array.of(9, 9, 9));
      wordTexture(gpu, [8, 8, 8]).dispose();
      shift(gpu, src, dst, 1);
      await assertWords(dst, [1, 1, 1]);
    });

    test("is not written from the pool before the launches that read it have run", async (gpu) => {
      await gpu.kernel(SHIFT).compile();
      const results = range(4, (k) => {
        const [src, dst] = [wordTexture(gpu, [k, k]), gpu.texture({ size: [2], format: "r32uint" })];
        shift(gpu, src, dst);
        src.dispose();
        return dst;
      });
      assert.equal(gpu.stats().submits, 0);
      await Promise.all(results.map((result, k) => assertWords(result, [k, k])));
    });

    test("makes a frame of many passes one submit, and then creates nothing", async (gpu) => {
      await gpu.kernel(SHIFT).compile();
      const [state, packed] = [wordTexture(gpu, [1, 2, 3]), gpu.empty("u32", 3)];
      let expected = [1, 2, 3];
      const frame = () => {
        gpu.scope(() => {
          const halfway = gpu.texture({ size: [3], format: "r32uint" });
          for (let pass = 0; pass < 10; pass++) [shift(gpu, state, halfway, pass), shift(gpu, halfway, state)];
          packed.copyFrom(state);
        });
        gpu.flush();
        for (let pass = 0; pass < 10; pass++) expected = shifted(shifted(expected, 3, pass), 3, 0);
      };
      range(3, frame);
      const { submits, buffersCreated, bindGroupsCreated } = gpu.stats();
      range(5, frame);
      assert.include(gpu.stats(), { submits: submits + 5, buffersCreated, bindGroupsCreated, handles: 2 });
      await assertContents(packed, expected);
    });

    test("is owned as a buffer is, through clones, scopes and keep", async (gpu) => {
      let kept, dropped;
      const { returned } = gpu.scope(() => {
        [kept, dropped] = [gpu.texture(WORDS).keep(), wordTexture(gpu, [3], "shared")];
        return { returned: dropped.clone() };
      });
      assert.deepEqual([kept.isDisposed, dropped.isDisposed, returned.label], [false, true, "shared"]);
      await assertWords(returned, [3]);
      assertThrows(() => shift(gpu, dropped, kept), "disposed", /texture "shared"/);
      await assertRejects(dropped.read(), "disposed", /texture "shared"/);
      for (const texture of [kept, returned, returned]) texture[Symbol.dispose ?? "dispose"]();
      gpu.trim();
      assert.include(gpu.stats(), { handles: 0, bytesInUse: 0, bytesReserved: 0 });
    });

    test("counts against memoryLimit, and can be read when that is reached", { memoryLimit: 2048 }, async (gpu) => {
      const [a, b, c] = range(3, () => gpu.texture({ size: [32, 8], format: "r32uint" }));
      a.write(new Uint32Array(256).fill(4));
      shift(gpu, a, b, 1);
      assertThrows(() => shift(gpu, b, c), "out-of-memory", /memoryLimit/);
      await assertWords(b, Array(256).fill(5));
      a.dispose();
      shift(gpu, b, c, 1);
      await assertWords(c, Array(256).fill(6));
    });

    test("is in traces under its label", async (gpu) => {
      await gpu.kernel(SHIFT).compile();
      const { entries } = await gpu.trace(() => {
        const [src, dst] = [wordTexture(gpu, [1, 2], "photo"), gpu.texture({ size: [2], format: "r32uint" })];
        shift(gpu, src, dst);
        src.copyFrom(dst);
      });
      assert.deepEqual(
        entries.map(({ kind, bytes, reads, writes }) => [kind, bytes ?? reads, writes].filter(Boolean)),
        [["write", 8], ["launch", ["photo"], ["dst"]], ["copy", 8], ["submit"]],
      );
    });

    test("is left as it was by a rehearsal, which counts it and compiles its kernels", async (gpu) => {
      const old = wordTexture(gpu, [1, 2]);
      const rehearsal = await gpu.rehearse(() => {
        shift(gpu, wordTexture(gpu, [8, 8]), old);
        old.write(new Uint32Array(2));
        old.dispose();
      });
      assert.include(rehearsal, { launches: 1, peakBytes: 8 });
      assert.isTrue(gpu.kernel(SHIFT).isCompiled);
      assert.equal(gpu.stats().handles, 1);
      await assertWords(old, [1, 2]);
    });

    test("is refused at the call for a bad size, format or option", (gpu) => {
      const refused = (options, code, pattern) => assertThrows(() => gpu.texture(options), code, pattern);
      for (const size of [undefined, 4, [], [0], [4, 0], [1.5], [-1], [1, 1, 1, 1], ["4"], [undefined, 4]]) {
        refused({ ...WORDS, size }, "invalid-argument", /size/);
      }
      for (const format of [undefined, 4, "", "rgb8unorm", "depth32float", "bc1-rgba-unorm", "RGBA8UNORM"]) {
        refused({ ...WORDS, format }, "invalid-argument", /format/);
      }
      refused(undefined, "invalid-argument", /size/);
      refused({ ...WORDS, dimension: "1d" }, "invalid-argument", /dimension/);
      refused({ ...WORDS, usage: 4 }, "invalid-argument", /usage/);
      const { maxTextureDimension2D, maxTextureDimension3D, maxTextureArrayLayers } = gpu.properties;
      refused({ ...WORDS, size: [1, maxTextureDimension2D + 1] }, "limit", /height.*maxTextureDimension2D/);
      refused({ ...WORDS, size: [1, 1, maxTextureArrayLayers + 1] }, "limit", /maxTextureArrayLayers/);
      refused({ ...WORDS, size: [maxTextureDimension3D + 1], dimension: "3d" }, "limit", /maxTextureDimension3D/);
      assert.equal(gpu.stats().handles, 0);
    });

    test("has only the formats and usages that the device has", { profile: "webgpu-default" }, (gpu) => {
      assertThrows(() => gpu.texture({ size: [1], format: "r16unorm" }), "unsupported", /texture-formats-tier1/);
      const t = gpu.texture({ size: [1], format: "bgra8unorm" });
      const store = kernelWith("@group(0) @binding(0) var t: texture_storage_2d<bgra8unorm, write>;", "_ = t;");
      assertThrows(() => gpu.kernel(store).launch({ t }, { threads: 1 }), "unsupported", /storage.*bgra8unorm/);
    });

    test("refuses what does not fit it, and works on", async (gpu) => {
      const [a, b] = [wordTexture(gpu, [1, 2], "a"), wordTexture(gpu, [3, 4], "b")];
      const like = (options) => gpu.texture({ size: [2], format: "r32uint", ...options });
      const launch = (args) => gpu.kernel(SHIFT).launch({ k: 0, src: a, dst: b, ...args }, { threads: 2 });
      const refusals = [
        [() => a.write(new Uint32Array(3)), /"a" is 2 × 1 r32uint, which is 8 bytes, but the source has 12/],
        [() => a.write([1, 2]), /typed array/],
        [() => a.write(b), /DeviceTexture/],
        [() => a.copyFrom(like({ size: [1, 2] })), /1 × 2/],
        [() => a.copyFrom(like({ format: "r32sint" })), /r32sint/],
        [() => a.copyFrom(like({ dimension: "3d" })), /3d/],
        [() => a.copyFrom(gpu.zeros("u32", 3)), /8 bytes/],
        [() => a.copyFrom(new Uint32Array(2)), /source/],
        [() => gpu.zeros("u32", 2).copyFrom(a, 1), /do not fit/],
        [() => gpu.zeros("f32", 2).copyFrom(like({ format: "r8uint" })), /whole number/],
        [() => launch({ dst: like({ format: "r32sint" }) }), /"dst".*r32uint/],
        [() => launch({ src: like({ format: "r32float" }) }), /"src".*uint/],
        [() => launch({ src: like({ size: [2, 1, 2] }) }), /"src".*2 layers/],
        [() => launch({ src: like({ dimension: "3d" }) }), /"src".*3d/],
        [() => launch({ src: gpu.zeros("u32", 2) }), /"src".*DeviceTexture/],
        [() => launch({ k: a }), /"k".*got a DeviceTexture/],
        [() => gpu.kernel(COPY).launch({ src: a, dst: gpu.zeros("f32", 2) }, { threads: 2 }), /got a DeviceTexture/],
        [() => gpu.reduce(a, "sum"), /got a DeviceTexture/],
        [() => gpu.elementwise("y = x;", { x: a, y: gpu.zeros("u32", 2) }), /DeviceTexture/],
        [() => new Proxy(a, {}).write(new Uint32Array(2)), /Proxy/],
        [() => gpu.zeros("u32", 2).fill.call(a, 1), /DeviceBuffer/],
        [() => new DeviceTexture(), /comes from/],
      ];
      for (const [call, pattern] of refusals) assertThrows(call, "invalid-argument", pattern);
      assertThrows(() => launch({ dst: a.clone() }), "aliasing", /"dst".*"src"/);
      await withRuntime(defaults, (other) => {
        assertThrows(() => launch({ src: other.texture(WORDS) }), "invalid-argument", /DeviceTexture of another/);
      });
      a.copyFrom(a);
      launch();
      await assertWords(b, [2, 1]);
    });

    test("is gone after a recovery, and can still be disposed", async (gpu) => {
      const old = wordTexture(gpu, [1]);
      await gpu.recover();
      assertThrows(() => old.write(Uint32Array.of(2)), "device-lost", /texture/);
      old.dispose();
      await assertWords(wordTexture(gpu, [3]), [3]);
    });
  });
}
