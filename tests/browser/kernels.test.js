// What only a kernel that really runs can show.
import { assert } from "chai";
import { assertContents, assertRejects, assertThrows } from "../support/index.js";
import { BROKEN, COUNT, copyOf, kernelWith } from "../support/kernels.js";
import { WEBGPU, onRuntime, range } from "../support/runtimes.js";

const test = onRuntime(it, WEBGPU);
const OUT = "@group(0) @binding(9) var<storage, read_write> out: array<f32>;";
const SMALL_GRIDS = { profile: { maxComputeWorkgroupsPerDimension: 2 } };

/** Asserts the values of some WGSL expressions in a launch with `args`. */
function assertSeen(gpu, declarations, args, expected, options) {
  const [expressions, values] = [Object.keys(expected), Object.values(expected)];
  const body = expressions.map((expression, index) => `out[${index}] = f32(${expression});`).join(" ");
  const out = gpu.zeros("f32", values.length);
  gpu.kernel(kernelWith(`${declarations} ${OUT}`, body), options).launch({ ...args, out }, { threads: 1 });
  return assertContents(out, values);
}
const uniform = (type) => `@group(0) @binding(0) var<uniform> v: ${type};`;
const storage = (type) => `@group(0) @binding(0) var<storage> v: ${type};`;

describe("plain values", () => {
  test("arrive as a lone scalar, vector or matrix", async (gpu) => {
    await assertSeen(gpu, uniform("vec3f"), { v: [1, 2, 3] }, { "v.x": 1, "v.y": 2, "v.z": 3 });
    await assertSeen(gpu, uniform("vec3f"), { v: gpu.from([1, 2, 3]) }, { "v.z": 3 });
    await assertSeen(gpu, uniform("i32"), { v: -5 }, { v: -5 });
    for (const v of [range(9), new Float32Array(range(9)), range(3, (x) => range(3, (y) => 3 * x + y))]) {
      await assertSeen(gpu, uniform("mat3x3f"), { v }, { "v[0][2]": 2, "v[1][0]": 3, "v[2][2]": 8 });
    }
  });

  test("arrive as a lone f16 where the device has it, and elsewhere name the feature", async (gpu) => {
    const lone = (type, v, expected) => assertSeen(gpu, `enable f16; ${uniform(type)}`, { v }, expected);
    if (!gpu.properties.features.includes("shader-f16")) {
      return void assertThrows(() => lone("f16", 1.5, { v: 1.5 }), "unsupported", /shader-f16/);
    }
    await lone("f16", 1.5, { v: 1.5 });
    await lone("f16", gpu.from([1.5], "f16"), { v: 1.5 });
    await lone("vec3h", [1, 2, 3], { "v.z": 3 });
  });

  test("arrive as nested structs, from objects and from instances with getters", async (gpu) => {
    const types = `struct In { a: vec3f, b: u32 } struct S { x: f32, inner: array<In, 2>, @align(32) y: i32 }`;
    const inner = range(2, (b) => ({ a: [0, 0, b + 5], b }));
    class Settings {
      x = 1;
      inner = inner;
      get y() {
        return -2;
      }
    }
    for (const v of [{ y: -2, inner, x: 1 }, new Settings()]) {
      await assertSeen(
        gpu,
        types + uniform("S"),
        { v },
        { "v.x": 1, "v.inner[1].a.z": 6, "v.inner[1].b": 1, "v.y": -2 },
      );
    }
  });

  test("arrive as storage arrays of every size, copied at the call", async (gpu) => {
    for (const length of [1, 256, 257, 4096, 4097, 100_000]) {
      const checks = [range(length), new Float32Array(range(length)), new Float64Array(range(length))].map((v) => {
        const expected = { "arrayLength(&v)": length, "v[arrayLength(&v) - 1]": length - 1 };
        const checked = assertSeen(gpu, storage("array<f32>"), { v }, expected);
        v.fill(-1);
        return checked;
      });
      await Promise.all(checks);
    }
    const v = new Float32Array(range(3 * 3000));
    await assertSeen(gpu, storage("array<vec3f>"), { v }, { "arrayLength(&v)": 3000, "v[2999].z": 8999 });
    await assertSeen(gpu, uniform("array<vec4f, 2250>"), { v }, { "v[2249].w": 8999 });
  });

  test("arrive in several groups, with one left out, and in any order of declaration", async (gpu) => {
    const declarations = `
      @group(3) @binding(7) var<uniform> d: f32; @group(3) @binding(2) var<uniform> c: f32;
      @group(1) @binding(0) var<storage> b: f32; @group(0) @binding(30) var<uniform> a: f32;`;
    for (const a of [1, 5]) await assertSeen(gpu, declarations, { a, b: 2, c: 3, d: 4 }, { a, b: 2, c: 3, d: 4 });
  });

  test("arrive in more uniforms than have dynamic offsets", { profile: "webgpu-default" }, async (gpu) => {
    const declarations = range(12, (index) => `@group(1) @binding(${11 - index}) var<uniform> u${index}: f32;`);
    const out = range(3, () => gpu.zeros("f32", 12));
    const kernel = gpu.kernel(kernelWith(OUT + declarations.join(""), range(12, (i) => `out[${i}] = u${i};`).join("")));
    const values = (round) => range(12, (index) => 100 * round + index);
    for (const round of range(3)) {
      const args = Object.fromEntries(values(round).map((value, index) => [`u${index}`, value]));
      kernel.launch({ ...args, out: out[round] }, { threads: 1 });
    }
    for (const round of range(3)) await assertContents(out[round], values(round));
  });
});

describe("buffer arguments", () => {
  test("have their own length, rounded up to a word, and not that of their memory", async (gpu) => {
    const words = gpu.from(range(1000), "u32");
    for (const [v, length] of [
      [words, 1000],
      [words.view(3, 5), 5],
      [words.view(64), 936],
    ]) {
      await assertSeen(gpu, storage("array<u32>"), { v }, { "arrayLength(&v)": length });
    }
    const mixed = `struct S { scale: f32, words: array<u32> } ${storage("S")}`;
    await assertSeen(gpu, mixed, { v: gpu.zeros("u8", 9) }, { "arrayLength(&v.words)": 2 });
  });

  test("serve as a uniform at any offset, also from a buffer larger than a uniform may be", async (gpu) => {
    const large = gpu.from(range(100_000));
    for (const start of [0, 1, 64]) {
      await assertSeen(gpu, uniform("vec2f"), { v: large.view(start) }, { "v.y": start + 1 });
    }
  });
});

describe("overrides", () => {
  test("are set by name, also where they have an id", async (gpu) => {
    const declarations = "override a: f32 = 1; @id(7) override b: i32; override c = false; override d = a * 2;";
    const constants = { a: 2.5, b: -3, c: true };
    await assertSeen(gpu, declarations, {}, { a: 2.5, b: -3, c: 1, d: 5 }, { constants });
    await assertSeen(gpu, declarations, {}, { a: 1, b: 4, c: 0, d: 2 }, { constants: { b: 4 } });
  });
});

describe("grids", () => {
  test("of 4,194,241 threads reach the last element", async (gpu) => {
    const out = gpu.zeros("u32", 4_194_241);
    const wgsl = `@group(0) @binding(0) var<storage, read_write> out: array<u32>;
      @compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {
        if (id.x < arrayLength(&out)) { out[id.x] = id.x; }
      }`;
    gpu.kernel(wgsl).launch({ out }, { threads: out.length });
    assert.isTrue((await out.read()).every((value, index) => value === index));
  });

  test("past the limit give every thread the ids of the whole grid, once", SMALL_GRIDS, async (gpu) => {
    const wgsl = `
      override DEPTH: u32;
      struct Ids { @builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32 }
      @group(1) @binding(0) var<storage, read_write> out: array<atomic<u32>>;
      @compute @workgroup_size(2, 1, DEPTH)
      fn main(ids: Ids, @builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
        let size = groups * vec3u(2, 1, DEPTH);
        let is_right = all(ids.group == id / vec3u(2, 1, DEPTH)) && ids.local == id.x % 2 + 2 * (id.z % DEPTH);
        atomicAdd(&out[id.x + size.x * (id.y + size.y * id.z)], select(100u, 1u, is_right));
      }`;
    for (const workgroups of [[5], [1, 3], [2, 2, 7], [5, 4, 3], [2, 2, 2]]) {
      const threads = workgroups.reduce((product, count) => product * count, 6);
      const out = gpu.zeros("u32", threads + 8);
      gpu.kernel(wgsl, { constants: { DEPTH: 3 } }).launch({ out }, { workgroups });
      await assertContents(out, [...Array(threads).fill(1), ...Array(8).fill(0)]);
    }
  });

  test("past the limit count as one launch, whatever their number of dispatches", SMALL_GRIDS, async (gpu) => {
    const groups = gpu.zeros("u32", 1);
    const { entries } = await gpu.trace(() => gpu.kernel(COUNT).launch({ groups }, { workgroups: [49, 49] }));
    assert.deepInclude(entries[0], { kind: "launch", workgroups: [49, 49, 1] });
    assert.equal(gpu.stats().launches, 1);
    await assertContents(groups, [49 * 49]);
  });

  test("with indirect counts past the limit run nothing", async (gpu) => {
    const groups = gpu.zeros("u32", 1);
    const indirectWorkgroups = gpu.from([gpu.device.limits.maxComputeWorkgroupsPerDimension + 1, 1, 1], "u32");
    gpu.kernel(COUNT).launch({ groups }, { indirectWorkgroups });
    await assertContents(groups, [0]);
  });
});

describe("diagnostics", () => {
  const position = ({ diagnostics }) => diagnostics.map(({ severity, line, column }) => [severity, line, column])[0];

  test("point into the text as an editor saved it", async (gpu) => {
    const oneLine = `\ufeff/* é😀 */ ${BROKEN.replaceAll("\n", " ")}`;
    for (const [wgsl, line, column] of [
      [BROKEN, 5, 15],
      [`\ufeff${BROKEN.replaceAll("\n", "\r\n")}`, 5, 15],
      [oneLine, 1, oneLine.indexOf("missing")],
    ]) {
      const error = await assertRejects(gpu.module(wgsl).compile(), "compile", /missing/);
      assert.deepEqual(position(error), ["error", line, column]);
    }
  });

  test("point into the user's text for a grid past the limit too", SMALL_GRIDS, async (gpu) => {
    for (const wgsl of [BROKEN, BROKEN.replaceAll("\n", " ")]) {
      const error = await assertRejects(copyOf(gpu, gpu.zeros("f32", 1000), wgsl).read(), "compile");
      assert.deepEqual(position(error), position(await assertRejects(gpu.kernel(wgsl).compile(), "compile")));
    }
  });

  test("cover the whole module, and a fault that only the constants cause", async (gpu) => {
    await assertRejects(gpu.module("fn unused() { missing(); }").compile(), "compile", /missing/);
    const module = gpu.module(
      kernelWith(`override N: u32; var<workgroup> w: array<f32, 4>; ${OUT}`, "out[0] = w[4u / N];"),
    );
    await module.kernel("main", { constants: { N: 2 } }).compile();
    await assertRejects(module.kernel("main", { constants: { N: 0 } }).compile(), "compile");
  });

  test("that are only warnings come with the result", async (gpu) => {
    const found = await gpu.kernel(`diagnostic(off, no_such_rule);${COUNT}`).compile();
    for (const { severity, line } of found) assert.deepEqual([severity === "error", line], [false, 1]);
    // Firefox passes no warnings on.
    if (!navigator.userAgent.includes("Firefox")) assert.isNotEmpty(found);
  });
});
