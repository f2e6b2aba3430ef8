// What holds for modules, kernels and launches on every backend.
import { assert } from "chai";
import { assertContents, assertRejects, assertThrows } from "../index.js";
import { ADD, COPY, COUNT, SUM, SWAP, add, copyOf, declare, kernelWith } from "../kernels.js";
import { onRuntime, range } from "../runtimes.js";

const ONE = { threads: 1 };
const DEFAULT_LIMITS = { profile: "webgpu-default" };

const PARTICLES = `
struct Particle { at: vec3f, id: u32, spin: mat2x2f }
override SIZE: u32 = 8;
@group(1) @binding(3) var<storage, read_write> particles: array<Particle>;
@group(0) @binding(0) var<uniform> scale: vec2f;
var<workgroup> tile: array<f32, SIZE * 2>;
@compute @workgroup_size(SIZE, 2) fn main() { tile[0] = scale.x; particles[0].at.x = tile[0]; }`;

export function launchesSuite({ describe, it }, defaults) {
  const test = onRuntime(it, defaults);

  describe("modules and kernels", () => {
    test("describe their entry points, workgroups and bindings", (gpu) => {
      assert.deepEqual(gpu.module(SUM).entryPoints, ["sum", "twice"]);
      assert.hasAllKeys(gpu.module(SUM).kernel("twice").bindings, ["a", "out"]);
      const kernel = gpu.kernel(PARTICLES, { constants: { SIZE: 16 }, label: "move" });
      assert.deepInclude(kernel, { label: "move", workgroupSize: [16, 2, 1], workgroupMemoryBytes: 128 });
      assert.strictEqual(kernel.module, gpu.module(PARTICLES));
      assert.include(kernel.bindings.particles, { group: 1, binding: 3, kind: "read_write", minBytes: 32, stride: 32 });
      assert.include(kernel.bindings.scale, { kind: "uniform", minBytes: 8, stride: 0 });
      assert.equal(gpu.kernel(PARTICLES).label, "main");
    });

    test("pack and unpack arrays of structs", (gpu) => {
      const { pack, unpack } = gpu.kernel(PARTICLES).bindings.particles;
      const spin = range(2, (column) => [column, 7]);
      const particles = range(3, (id) => ({ at: [id, 2, 3], id, spin }));
      const bytes = pack(particles);
      assert.deepEqual([bytes.length, new Uint32Array(bytes.buffer)[11]], [96, 1]);
      assert.deepEqual(pack(unpack(new Float32Array(bytes.buffer))), bytes);
      assert.deepInclude(unpack(bytes)[2], { at: [2, 2, 3], id: 2 });
      assertThrows(() => pack([{ at: [1, 2, 3], spin }]), "invalid-argument", /particles.*id/);
      assertThrows(() => unpack(new Uint8Array(8)), "invalid-argument");
      assertThrows(() => unpack([1]), "invalid-argument");
    });

    test("compile once for equal text and constants, lazily or ahead", async (gpu) => {
      const kernels = [16, 16, 32].map((SIZE, place) =>
        gpu.kernel(PARTICLES, { constants: { SIZE }, label: `${place}` }),
      );
      const lazy = gpu.kernel(ADD);
      assert.deepEqual([gpu.stats().pipelinesCompiled, kernels[0].isCompiled], [0, false]);
      assert.deepEqual(await gpu.module(PARTICLES).compile(), []);
      assert.deepEqual([gpu.stats().pipelinesCompiled, kernels[1].isCompiled, lazy.isCompiled], [2, true, false]);
      const x = gpu.zeros("f32", 1);
      add(gpu, x, 1);
      await x.read();
      assert.deepEqual([gpu.stats().pipelinesCompiled, lazy.isCompiled], [3, true]);
    });

    test("take options and constants from getters and prototypes, under any name", (gpu) => {
      const text = "override N = 1u; override constructor = 1u; @compute @workgroup_size(N, constructor) fn main() {}";
      class Sized {
        get N() {
          return 8;
        }
      }
      const sizeWith = (constants) => gpu.kernel(text, Object.create({ constants })).workgroupSize;
      assert.deepEqual(sizeWith(new Sized()), [8, 1, 1]);
      assert.deepEqual(sizeWith(Object.create({ N: 4 })), [4, 1, 1]);
      for (const constructor of [2, 3]) assert.deepEqual(sizeWith({ constructor }), [1, constructor, 1]);
    });

    test("take options from an object of any class", (gpu) => {
      const text = "@compute @workgroup_size(1) fn main() {}";
      const likeANamespace = Object.create(null, { [Symbol.toStringTag]: { value: "Module" } });
      for (const options of [likeANamespace, []]) {
        assert.equal(gpu.kernel(text, Object.assign(options, { label: "mine" })).label, "mine");
      }
    });

    test("name the constant that is not a number", (gpu) => {
      const take = () => gpu.kernel(PARTICLES, { constants: { SIZE: "8" } });
      assertThrows(take, "invalid-argument", /constant "SIZE": expected a number or a boolean, got the string "8"/);
    });

    test("with no kernel taken, compile the entry points that need no constants", async (gpu) => {
      const module = gpu.module(`${SUM} override N: u32; @compute @workgroup_size(N) fn needy() {}`);
      await module.compile();
      assert.deepEqual([gpu.stats().pipelinesCompiled, module.kernel("twice").isCompiled], [2, true]);
      assertThrows(() => module.kernel("needy"), "invalid-argument", /\bN\b/);
    });

    test("point into text with a byte-order mark or CRLF when a declaration is wrong", (gpu) => {
      for (const [start, end] of [
        ["", "\n"],
        ["\ufeff", "\r\n"],
      ]) {
        const wgsl = [`${start}// é`, "", "@group(0) @binding(0) var<uniform> k: f32 f32;"].join(end);
        const [found] = assertThrows(() => gpu.kernel(wgsl), "compile", /line 3/).diagnostics;
        assert.include(found, { severity: "error", line: 3, column: 43 });
      }
    });

    test("refuse bad text and options", (gpu) => {
      const calls = [
        ...[undefined, 5, {}].map((text) => () => gpu.module(text)),
        ...[{ SIZ: 1 }, { SIZE: "8" }, { SIZE: -1 }, { SIZE: NaN }, { SIZE: {} }, [8], 8, new Map([["SIZE", 4]])].map(
          (constants) => () => gpu.kernel(PARTICLES, { constants }),
        ),
        () => gpu.kernel(""),
        () => gpu.kernel(SUM),
        () => gpu.kernel(SUM, "sum"),
        () => gpu.kernel(SUM, { entryPoint: "other" }),
        () => gpu.kernel(ADD, { lable: "x" }),
        () => gpu.kernel(ADD, { label: 5 }),
      ];
      for (const call of calls) assertThrows(call, "invalid-argument");
    });

    test("name the limit that they are over", DEFAULT_LIMITS, (gpu) => {
      const many = (count, space) => {
        const names = range(count, (index) => `b${index}`);
        const declarations = names.map((name, index) => declare(space, name, "f32", index));
        return kernelWith(declarations.join("\n"), names.map((name) => `_ = ${name};`).join(""));
      };
      gpu.kernel(many(8, "storage"));
      const over = {
        "maxStorageBuffersPerShaderStage of 8": many(9, "storage"),
        "maxUniformBuffersPerShaderStage of 12": many(13, "uniform"),
        maxComputeWorkgroupSizeX: kernelWith("", "", "257"),
        maxComputeInvocationsPerWorkgroup: kernelWith("", "", "32, 32"),
        maxComputeWorkgroupStorageSize: kernelWith("var<workgroup> w: array<f32, 4097>;", "w[0] = 1;"),
        maxBindGroups: kernelWith("@group(4) @binding(0) var<uniform> u: f32;", "_ = u;"),
        maxUniformBufferBindingSize: kernelWith(declare("uniform", "u", "array<vec4f, 4097>"), "_ = u[0];"),
        16777216: " ".repeat((16 << 20) + 1),
        128: kernelWith(`const c = ${"(".repeat(1e5)}1${")".repeat(1e5)};`, "", "c"),
      };
      for (const [limit, wgsl] of Object.entries(over)) assertThrows(() => gpu.kernel(wgsl), "limit", RegExp(limit));
    });

    test("keep working after thousands of others have pushed them out of the caches", async (gpu) => {
      const [kernel, x] = [gpu.kernel(ADD), gpu.zeros("f32", 1)];
      const crowds = [
        (index) => gpu.kernel(`${ADD} // ${index}`),
        (index) => gpu.kernel(ADD, { label: `${index}` }),
        (index) => gpu.kernel(`override o: u32; ${kernelWith("", "_ = o;")}`, { constants: { o: index } }),
      ];
      for (const crowd of crowds) {
        kernel.launch({ k: 1, x }, ONE);
        range(2500, crowd);
        assert.lengthOf(kernel.bindings.k.pack(1), 4);
        kernel.launch({ k: 1, x }, ONE);
      }
      await assertContents(x, [6]);
    });
  });

  describe("launches", () => {
    test("ignore a declared name that the entry point does not use", async (gpu) => {
      const [a, out] = [gpu.from([1, 2]), gpu.empty("f32", 2)];
      for (const b of [a, out, "anything"]) gpu.module(SUM).kernel("twice").launch({ a, b, out }, { threads: 2 });
      await assertContents(out, [2, 4]);
    });

    test("run the grid that they are given, directly or not", async (gpu) => {
      const counted = async (grid) => {
        const groups = gpu.zeros("u32", 1);
        gpu.kernel(COUNT).launch({ groups }, grid);
        return (await groups.read())[0];
      };
      assert.equal(await counted({ workgroups: [2, 3, 4] }), 24);
      assert.equal(await counted({ threads: [2, undefined, 4] }), 8);
      assert.equal(await counted({ indirectWorkgroups: gpu.from([9, 2, 3, 2, 9], "u32").view(1) }), 12);
      assert.equal(await counted({ indirectWorkgroups: gpu.zeros("u32", 3) }), 0);
      const both = gpu.from([0, 2, 2, 2], "u32");
      gpu.kernel(COUNT).launch({ groups: both.view(0, 1) }, { indirectWorkgroups: both.view(1) });
      await assertContents(both, [8, 2, 2, 2]);
    });

    test("bind views at any offset, and beside a disjoint written view", async (gpu) => {
      // The first pair comes twice, so that each runs on kernels that have compiled.
      for (const [from, to] of [
        [0, 64],
        [0, 64],
        [1, 64],
        [64, 3],
        [5, 70],
      ]) {
        const [x, expected] = [gpu.from(range(128)), range(128)];
        gpu.kernel(COPY).launch({ src: x.view(from, 3), dst: x.view(to, 3) }, { threads: 64 });
        await assertContents(x, expected.copyWithin(to, from, from + 3));
        x.write(range(128));
        gpu.kernel(SWAP).launch({ a: x.view(from, 3), b: x.view(to, 3) }, { threads: 64 });
        expected.splice(from, 3, to, to + 1, to + 2);
        await assertContents(x, expected);
      }
    });

    for (const state of ["cold", "compiled"])
      test(`of a ${state} kernel survive getters that throw, launch or dispose`, async (gpu) => {
        if (state === "compiled") await gpu.kernel(ADD).compile();
        const x = gpu.zeros("f32", 1);
        const launchWith = (get) =>
          gpu.kernel(ADD).launch(Object.defineProperty({ x }, "k", { get, enumerable: true }), ONE);
        assert.throws(() => launchWith(() => assert.fail("the app's own")), "the app's own");
        launchWith(() => (add(gpu, x, 1), gpu.trim(), 2));
        const copy = copyOf(gpu, x);
        assertThrows(() => launchWith(() => (x.dispose(), 1)), "disposed");
        await assertContents(copy, [3]);
        assertThrows(() => launchWith(() => (gpu.dispose(), 1)), "disposed");
        await assertRejects(copy.read(), "disposed");
      });
  });
}
