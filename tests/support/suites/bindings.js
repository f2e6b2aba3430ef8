// Immediates and WGSL's `buffer` type, on every backend. A dry runtime has stand-ins for the kernels.
import { assert } from "chai";
import { assertContents, assertThrows } from "../index.js";
import { declare, kernelWith } from "../kernels.js";
import { onRuntime, range } from "../runtimes.js";

const ONE = { threads: 1 };

const GAIN = `requires immediate_address_space;
var<immediate> gain: f32;
${declare("storage, read_write", "x", "array<f32>")}
@compute @workgroup_size(1) fn amplify(@builtin(global_invocation_id) id: vec3u) { x[id.x] *= gain + f32(id.x); }`;

/** No uniform may have `after` where an immediate has it. */
const NESTED = `struct Inner { a: f32 }
struct Settings { inner: Inner, after: f32, turn: mat2x2f }
var<immediate> settings: Settings;
${declare("storage, read_write", "x", "array<f32>")}
@compute @workgroup_size(1) fn unfold() { x[0] = settings.inner.a; x[1] = settings.after; x[2] = settings.turn[1].x; }`;

const BYTES = `${declare("storage", "raw", "buffer")} ${declare("storage, read_write", "out", "buffer<12>", 1)}
fn pair(bytes: ptr<storage, buffer>) -> vec2u { return *bufferView<vec2u>(bytes, 0); }
@compute @workgroup_size(1) fn peek() {
  *bufferView<vec2u>(&out, 0) = pair(&raw);
  *bufferView<u32>(&out, 8) = bufferLength(&raw);
}`;

const standIns = {
  amplify: ({ gain, x }) => x.forEach((value, index) => (x[index] = value * (gain + index))),
  unfold: ({ settings, x }) => x.set([settings.inner.a, settings.after, settings.turn[2]]),
  peek: ({ raw, out }) => out.set([...new Uint32Array(raw.buffer, raw.byteOffset, 2), raw.byteLength]),
};

export function bindingsSuite({ describe, it }, defaults) {
  const test = onRuntime(it, { ...defaults, standIns });

  describe("an immediate", () => {
    test("takes a new value at each launch", async (gpu) => {
      const x = gpu.from([1, 1]);
      assert.deepEqual(await gpu.kernel(GAIN).compile(), []);
      for (const gain of [2, 5]) gpu.kernel(GAIN).launch({ gain, x }, { threads: 2 });
      await assertContents(x, [10, 18]);
      assertThrows(() => gpu.kernel(GAIN).launch({ x }, ONE), "invalid-argument", /"gain"/);
    });

    test("needs no language feature", { profile: { wgslFeatures: ["pointer_composite_access"] } }, (gpu) => {
      assert.include(gpu.kernel(GAIN).bindings.gain, { kind: "uniform", group: 0, binding: 1, minBytes: 4 });
    });

    test("keeps a layout that no uniform may have", async (gpu) => {
      const [kernel, x] = [gpu.kernel(NESTED), gpu.empty("f32", 3)];
      const settings = { inner: { a: 1 }, after: 2, turn: [3, 4, 5, 6] };
      kernel.launch({ settings, x }, ONE);
      await assertContents(x, [1, 2, 5]);
      assert.deepEqual([...new Float32Array(kernel.bindings.settings.pack(settings).buffer)], [1, 2, 3, 4, 5, 6]);
    });

    test("works in an oversized grid", { profile: { maxComputeWorkgroupsPerDimension: 2 } }, async (gpu) => {
      const x = gpu.from([1, 1, 1, 1, 1]);
      gpu.kernel(GAIN).launch({ gain: 3, x }, { threads: 5 });
      await assertContents(x, [3, 4, 5, 6, 7]);
    });

    test("counts as a uniform", { profile: { maxUniformBuffersPerShaderStage: 1 } }, (gpu) => {
      const wgsl = kernelWith(`var<immediate> a: f32; ${declare("uniform", "b", "f32")}`, "_ = a + b;");
      assertThrows(() => gpu.kernel(wgsl), "limit", /uniform/);
    });
  });

  describe("a binding of the type `buffer`", () => {
    const hasBufferView = ({ properties }) =>
      properties.backend === "dry" || properties.wgslFeatures.includes("buffer_view");
    /** Where the browser lacks the type, the refusal is what there is to check. */
    const withKernel = (body) => (gpu) =>
      hasBufferView(gpu) ? body(gpu, gpu.kernel(BYTES)) : assertThrows(() => gpu.kernel(BYTES), "unsupported");

    test(
      "takes any dtype, and a view at any offset",
      withKernel(async (gpu, kernel) => {
        const words = gpu.from(range(5), "u32").view(1);
        for (const dtype of ["u32", "i32", "f32", "u16", "i16", "u8", "i8"]) {
          const out = gpu.zeros("u32", 3);
          kernel.launch({ raw: words.as(dtype), out }, ONE);
          await assertContents(out, [1, 2, 16]);
        }
      }),
    );

    test(
      "refuses too few bytes for its size or its views, and a plain value",
      withKernel((gpu, kernel) => {
        const launch = (args) => () =>
          kernel.launch({ raw: gpu.zeros("f16", 4), out: gpu.zeros("u32", 3), ...args }, ONE);
        assertThrows(launch({ raw: gpu.zeros("u8", 4) }), "invalid-argument", /"raw".*at least 8 bytes/);
        assertThrows(launch({ out: gpu.zeros("u32", 2) }), "invalid-argument", /"out".*at least 12 bytes/);
        assertThrows(launch({ raw: [1, 2] }), "invalid-argument", /"raw".*DeviceBuffer/);
        assertThrows(() => kernel.bindings.raw.pack([1, 2]), "invalid-argument", /no type/);
        assertThrows(() => kernel.bindings.raw.unpack(new Uint8Array(8)), "invalid-argument", /no type/);
      }),
    );

    test("needs its language feature", { profile: { wgslFeatures: ["pointer_composite_access"] } }, (gpu) => {
      assertThrows(() => gpu.kernel(BYTES), "unsupported", /buffer_view/);
    });
  });
}
