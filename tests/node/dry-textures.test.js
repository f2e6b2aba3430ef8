import { assert } from "chai";
import { describe, it } from "node:test";
import { assertRejects, assertThrows } from "../support/index.js";
import { declare, kernelWith, shift } from "../support/kernels.js";
import { onRuntime, withRuntime } from "../support/runtimes.js";
import { assertWords, wordTexture } from "../support/textures.js";

const test = onRuntime(it, { backend: "dry" });
const withStandIn = (main, body) => withRuntime({ backend: "dry", standIns: { main } }, body);

describe("a dry texture", () => {
  test("is unexecuted after a kernel with no stand-in, as are its copies, until it is written", async (gpu) => {
    const [src, dst, copy] = [wordTexture(gpu, [1]), wordTexture(gpu, [2]), gpu.empty("u32", 1)];
    shift(gpu, src, dst);
    copy.copyFrom(dst);
    await assertRejects(dst.read(), "not-executed", /"shift"/);
    await assertRejects(copy.read(), "not-executed", /"shift"/);
    dst.write(Uint32Array.of(3));
    await assertWords(dst, [3]);
  });

  test("reads as zeros after such a kernel, if the app asks for that", { unexecuted: "zeros" }, async (gpu) => {
    const dst = wordTexture(gpu, [2]);
    shift(gpu, wordTexture(gpu, [1]), dst);
    await assertWords(dst, [0]);
  });

  it("reaches a stand-in as an array of its channels, with its shape", async () => {
    const seen = [];
    const wgsl = kernelWith("@group(0) @binding(0) var t: texture_2d_array<f32>;", "_ = t;");
    const texels = { rgba8unorm: Uint8Array.of(1, 2, 3, 4, 5, 6, 7, 8), rg32float: Float32Array.of(0.5, 2, -3, 4) };
    await withStandIn(
      ({ t }) => seen.push([t.slice(), t.width, t.height, t.depth, t.format, Object.keys(t).length]),
      (gpu) => {
        for (const [format, array] of Object.entries(texels)) {
          const t = gpu.texture({ size: [1, 1, 2], format });
          t.write(array);
          gpu.kernel(wgsl).launch({ t }, { threads: 1 });
        }
      },
    );
    assert.deepEqual(
      seen,
      Object.entries(texels).map(([format, array]) => [array, 1, 1, 2, format, array.length]),
    );
  });

  test("cannot be exposed", (gpu) => {
    assertThrows(() => wordTexture(gpu, [1]).expose(), "unsupported", /dry/);
  });
});

describe("a stand-in's third parameter", () => {
  it("has each override's given value, or else its default", async () => {
    const overrides = "override gain: f32; @id(7) override taps = 3u; override wide = taps > 4; override unused: i32;";
    const wgsl = kernelWith(overrides + declare("storage, read_write", "x", "f32"), "x = gain * f32(wide);");
    const seen = [];
    await withStandIn(
      (_, __, kernel) => seen.push(kernel),
      (gpu) => {
        const x = gpu.zeros("f32", 1);
        for (const constants of [{ gain: 0.5 }, { gain: 2, taps: 5 }]) {
          gpu.kernel(wgsl, { constants }).launch({ x }, { threads: 1 });
        }
        gpu.elementwise("x = 1;", { x }, { label: "main" });
      },
    );
    const expected = [{ gain: 0.5, taps: 3, wide: false }, { gain: 2, taps: 5, wide: true }, {}];
    assert.deepEqual(
      seen,
      expected.map((constants) => ({ constants })),
    );
  });
});
