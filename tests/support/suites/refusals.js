// Each check on a launch has a row here that only that check refuses. Those on textures need a real device, and are
// in tests/browser/sharing.test.js. Rows match the names and numbers in a message, and not its wording.
import { assert } from "chai";
import { assertThrows } from "../index.js";
import { ADD, COPY, COUNT, SUM, SWAP, declare, kernelWith } from "../kernels.js";
import { assertRefused, launcher } from "../refusals.js";
import { onRuntime, range, withRuntime } from "../runtimes.js";

const ONE = { threads: 1 };
const DEFAULT_LIMITS = { profile: "webgpu-default" };
/** A plain value of this many numbers is too large for the parameter ring, and is uploaded on its own. */
const BULK = 5000;

/** A kernel with the one binding `v`. */
const kernelOf = (gpu, space, type, types = "") =>
  gpu.kernel(kernelWith(`${types} ${declare(space, "v", type)}`, "_ = &v;"));

export function refusalsSuite({ describe, it }, defaults) {
  const test = onRuntime(it, defaults);

  describe("a launch refuses arguments", () => {
    test("that are unknown, missing or not in an object", (gpu) => {
      const [kernel, x] = [gpu.kernel(ADD), gpu.zeros("f32", 1)];
      const launch = (args, grid = ONE) => kernel.launch(args, grid);
      return assertRefused(gpu, () => launch({ k: 1, x }), {
        "invalid-argument": [
          [() => launch({ k: 1, x, y: x }), '"add"', '"y"', "k, x"],
          [() => launch({ y: 1, k: 1, x }), '"y"'],
          [() => launch({ k: 1, x, y: 1 }, { threads: 0 }), '"y"'],
          [() => launch({ y: 1, x }), '"add"'],
          [() => launch({ x }), '"add"', '"k"'],
          [() => launch({ k: 1 }), '"x"'],
          ...[undefined, null].map((k) => [() => launch({ k, x }), '"k"']),
          ...[undefined, null, [1, x], x, 5, "k"].map((args) => [() => launch(args), '"add"']),
        ],
      });
    });

    test("that are not in an object, even for a kernel that takes none", (gpu) => {
      const kernel = gpu.kernel(kernelWith("", ""));
      return assertRefused(gpu, () => kernel.launch({}, ONE), {
        "invalid-argument": [5, true, { y: 1 }].map((args) => [() => kernel.launch(args, ONE), '"main"']),
      });
    });

    test("that overlap one that is written", async (gpu) => {
      const [a, b, out, wide] = [...range(3, () => gpu.zeros("f32", 2)), gpu.zeros("f32", 192)];
      const sum = launcher(gpu.kernel(SUM, { entryPoint: "sum" }), { a, b, out });
      const aliases = [a, a.clone(), a.view(1), a.as("u8").as("f32")];
      await assertRefused(gpu, sum, {
        aliasing: [
          ...aliases.map((out) => [() => sum({ out }), '"out"', '"a"']),
          [() => sum({ out: b }), '"out"', '"b"'],
          [() => sum({ a: wide.view(0, 65), out: wide.view(64, 64) }), '"out"', '"a"'],
          [() => sum({ a: wide.view(64, 64), out: wide.view(0, 65) }), '"out"', '"a"'],
        ],
      });
      const swap = launcher(gpu.kernel(SWAP), { a, b });
      await assertRefused(gpu, swap, { aliasing: [[() => swap({ b: a }), '"a"', '"b"']] });
      const add = launcher(gpu.kernel(ADD), { k: a, x: b });
      await assertRefused(gpu, add, { aliasing: [[() => add({ k: b }), '"x"', '"k"']] });
    });
  });

  describe("a launch refuses a buffer", () => {
    test("of another dtype, or too short for its binding", async (gpu) => {
      const x = gpu.zeros("f32", 1);
      const add = launcher(gpu.kernel(ADD), { k: 1, x });
      const [integers, none] = [gpu.zeros("u32", 1), gpu.zeros("f32", 0)];
      await assertRefused(gpu, add, {
        "invalid-argument": [
          [() => add({ x: integers }), '"x"', "f32", "u32"],
          [() => add({ k: integers }), '"k"', "f32", "u32"],
          [() => add({ x: integers }, { threads: 0 }), '"x"', "f32", "u32"],
          [() => add({ x: x.view(1) }), '"x"', "4 bytes"],
          [() => add({ x: none }), '"x"', "4 bytes"],
        ],
      });
      const points = gpu.zeros("f32", 4);
      for (const [space, type] of [
        ["storage", "array<vec4f>"],
        ["uniform", "vec4f"],
      ]) {
        const launch = launcher(kernelOf(gpu, space, type), { v: points });
        await assertRefused(gpu, launch, {
          "invalid-argument": [[() => launch({ v: points.view(0, 3) }), '"v"', "16", "12"]],
        });
      }
    });

    test("that is disposed, of an earlier device, or of another runtime", async (gpu) => {
      const earlier = gpu.from([1]);
      await gpu.recover();
      const disposed = Object.assign(gpu.from([1, 2]), { label: "gone" });
      const view = disposed.view(1);
      disposed.dispose();
      // These take over the slot of the disposed handle.
      const copy = launcher(gpu.kernel(COPY), { src: gpu.from([1]), dst: gpu.from([1]) });
      const inEachPlace = (buffer, ...mentions) =>
        ["src", "dst"].map((name) => [() => copy({ [name]: buffer }), `"${name}"`, ...mentions]);
      await withRuntime({ backend: "dry" }, (other) =>
        assertRefused(gpu, copy, {
          disposed: [...inEachPlace(disposed, "gone"), ...inEachPlace(view)],
          "device-lost": inEachPlace(earlier),
          "invalid-argument": inEachPlace(other.from([1]), "another runtime"),
        }),
      );
    });

    test("that is written and ends inside a word that other data shares", (gpu) => {
      const types = "struct Mixed { word: u32, rest: array<f32> }";
      const bytes = gpu.zeros("u8", 11);
      const launch = launcher(kernelOf(gpu, "storage, read_write", "Mixed", types), { v: bytes });
      return assertRefused(gpu, launch, {
        "invalid-argument": [9, 10].map((length) => [() => launch({ v: bytes.view(0, length) }), '"v"', "word"]),
      });
    });

    test("just over the binding limit", { profile: { maxStorageBufferBindingSize: 1024 } }, (gpu) => {
      const [src, dst, over] = [gpu.zeros("f32", 256), gpu.zeros("f32", 256), gpu.from(range(257))];
      const copy = launcher(gpu.kernel(COPY), { src, dst });
      const mentions = ["1028", "maxStorageBufferBindingSize", "1024"];
      return assertRefused(gpu, copy, {
        limit: ["src", "dst"].map((name) => [() => copy({ [name]: over }), `"${name}"`, ...mentions]),
      });
    });

    test("over the default binding limit, before it has any memory", DEFAULT_LIMITS, async (gpu) => {
      const over = gpu.empty("f32", 2 ** 25 + 1);
      const add = launcher(gpu.kernel(ADD), { k: 1, x: gpu.zeros("f32", 1) });
      await assertRefused(gpu, add, { limit: [[() => add({ x: over }), '"x"', "134217732", "134217728"]] });
      assert.isBelow(gpu.stats().peakBytesReserved, 2 ** 20);
    });

    // A rehearsal takes no memory, so `assertRefused` does not apply.
    test("whose memory, or that of its temporary copy, is past memoryLimit", { memoryLimit: 8192 }, async (gpu) => {
      const [x, other, late] = [gpu.from(range(1024)), gpu.from(range(1024)), gpu.zeros("f32", 1024)];
      const add = launcher(gpu.kernel(ADD), { k: 1, x });
      for (const launches of [0, 1]) {
        for (const x of [late, other.view(1)]) assertThrows(() => add({ x }), "out-of-memory", /8192/);
        assert.equal(gpu.stats().launches, launches);
        add();
        await gpu.sync();
      }
    });
  });

  describe("a launch refuses a plain value", () => {
    test("of the wrong kind, or for a binding that is written", (gpu) => {
      const add = launcher(gpu.kernel(ADD), { k: 1, x: gpu.zeros("f32", 1) });
      const circle = {};
      circle.circle = circle;
      const peers = range(30, () => ({}));
      for (const node of peers) node.peers = [...peers];
      const strange = [circle, peers, () => 1, 1n, Symbol(), new Date(), new Proxy(Float32Array.of(1), {})];
      return assertRefused(gpu, add, {
        "invalid-argument": [
          [() => add({ k: "1" }), '"k"', "number", '"1"'],
          [() => add({ k: [1, 2] }), '"k"', "2"],
          [() => add({ k: 1e40 }), '"k"', "f32"],
          ...strange.map((k) => [() => add({ k }), '"k"']),
          ...[1, [1], new Float32Array(1), new Float32Array(BULK)].map((x) => [
            () => add({ x }),
            '"x"',
            "DeviceBuffer",
          ]),
        ],
      });
    });

    test("that does not fit an integer", async (gpu) => {
      const misfits = { u32: [-1, 0.5, 2 ** 32, NaN], i32: [2 ** 31, -(2 ** 31) - 1, 0.5, Infinity] };
      for (const [type, values] of Object.entries(misfits)) {
        const launch = launcher(kernelOf(gpu, "uniform", type), { v: 1 });
        await assertRefused(gpu, launch, { "invalid-argument": values.map((v) => [() => launch({ v }), '"v"', type]) });
      }
    });

    test("whose members are not those of its struct", (gpu) => {
      const types = "struct Step { scale: f32, shift: vec2u }";
      const launch = launcher(kernelOf(gpu, "uniform", "Step", types), { v: { scale: 1, shift: [1, 2] } });
      return assertRefused(gpu, launch, {
        "invalid-argument": [
          [() => launch({ v: { scale: 1 } }), '"v"', "shift"],
          [() => launch({ v: { scale: 1, shift: [1, 2], spare: 3 } }), '"v"', "spare"],
          [() => launch({ v: { scale: 1, shift: [1, 2, 3] } }), '"v"', "shift"],
          [() => launch({ v: { scale: 1, shift: [1, -2] } }), '"v"', "shift"],
          [() => launch({ v: 1 }), '"v"'],
        ],
      });
    });

    test("that is a long typed array of the wrong length or with numbers that do not fit", async (gpu) => {
      const lengths = [BULK - 1, BULK + 1];
      const misfits = {
        "array<vec4u>": [...lengths.map((length) => new Uint32Array(length)), new Int32Array(BULK).fill(-1), []],
        [`array<u32, ${BULK}>`]: [
          ...lengths.map((length) => new Uint32Array(length)),
          new Float32Array(BULK).fill(0.5),
        ],
      };
      for (const [type, values] of Object.entries(misfits)) {
        const launch = launcher(kernelOf(gpu, "storage", type), { v: new Uint32Array(BULK) });
        await assertRefused(gpu, launch, { "invalid-argument": values.map((v) => [() => launch({ v }), '"v"']) });
      }
    });

    for (const [limit, bytes] of [
      ["maxStorageBufferBindingSize", 512],
      ["maxStorageBufferBindingSize", 2 ** 17],
      ["maxBufferSize", 2 ** 17],
    ]) {
      test(`just over a ${limit} of ${bytes}`, { profile: { [limit]: bytes } }, (gpu) => {
        const launch = launcher(kernelOf(gpu, "storage", "array<f32>"), { v: new Float32Array(bytes / 4) });
        const over = [new Float32Array(bytes / 4 + 1), range(bytes / 4 + 1)];
        return assertRefused(gpu, launch, { limit: over.map((v) => [() => launch({ v }), '"v"', limit, `${bytes}`]) });
      });
    }

    test("that is nested or spread without bound", (gpu) => {
      const add = launcher(gpu.kernel(ADD), { k: 1, x: gpu.zeros("f32", 1) });
      const endless = [range(1e4).reduce((inner) => [inner], []), Array(2 ** 31)];
      return assertRefused(gpu, add, { limit: endless.map((k) => [() => add({ k })]) });
    });
  });

  describe("a launch refuses a grid", () => {
    test("that is not one kind with one to three counts", (gpu) => {
      const [kernel, groups] = [gpu.kernel(COUNT), gpu.zeros("u32", 1)];
      const launch = (grid) => kernel.launch({ groups }, grid);
      const indirectWorkgroups = gpu.zeros("u32", 3);
      const scalars = [-1, 0.5, NaN, Infinity, "4", true, 4n, {}, groups];
      const lists = [[], [1, 1, 1, 1], [1, -1], [1, 1, 0.5], [undefined, 1], [1, "1"], [1, undefined, -1]];
      const grids = [
        ...[undefined, null, 4, [4], {}, { threads: undefined }],
        { threads: 1, workgroups: 1 },
        { threads: 1, indirectWorkgroups },
        { workgroups: 1, indirectWorkgroups },
        { threads: 1, spare: 1 },
        { threads: [1, undefined, 1, 1] },
        ...[...scalars, ...lists].flatMap((count) => [{ threads: count }, { workgroups: count }]),
      ];
      return assertRefused(gpu, () => launch({ threads: 1, workgroups: undefined }), {
        "invalid-argument": [
          ...grids.map((grid) => [() => launch(grid), '"count"', "grid"]),
          [() => launch({ thread: 1 }), '"thread"', "threads"],
        ],
      });
    });

    test("whose indirect counts are not three live u32 that the kernel leaves alone", (gpu) => {
      const [groups, counts, disposed] = range(3, () => gpu.from([1, 1, 1, 1], "u32"));
      disposed.dispose();
      const count = launcher(gpu.kernel(COUNT), { groups });
      const launch = (indirectWorkgroups) => count({}, { indirectWorkgroups });
      const misfits = [3, [1, 1, 1], counts.view(0, 2), counts.as("f32"), counts.as("i32")];
      return assertRefused(gpu, () => launch(counts), {
        "invalid-argument": misfits.map((given) => [() => launch(given), "grid"]),
        disposed: [[() => launch(disposed)]],
        aliasing: [[() => launch(groups.view(1)), '"groups"', "indirectWorkgroups"]],
      });
    });

    test("with more threads than a u32 can number, or too many dispatches", DEFAULT_LIMITS, async (gpu) => {
      const count = launcher(gpu.kernel(COUNT), { groups: gpu.zeros("u32", 1) });
      const tooMany = [2 ** 32, [1, 2 ** 32], [1, 1, 2 ** 32], 2 ** 53 - 1];
      await assertRefused(gpu, count, {
        limit: [
          ...tooMany.map((workgroups) => [() => count({}, { workgroups }), "4294967296"]),
          [() => count({}, { workgroups: [2 ** 31, 2 ** 31] }), "131072"],
          [() => count({}, { workgroups: [65535 * 512, 65535 * 256 + 1] }), "131072"],
        ],
      });
      // With 64 threads in each, the number of workgroups still fits a u32.
      const add = launcher(gpu.kernel(ADD), { k: 1, x: gpu.zeros("f32", 1) });
      const grids = [{ workgroups: 2 ** 26 + 1 }, { threads: 2 ** 32 + 1 }];
      await assertRefused(gpu, add, { limit: grids.map((grid) => [() => add({}, grid), "4294967296"]) });
    });

    test("that must be split, when no uniform binding is left for its offsets", DEFAULT_LIMITS, (gpu) => {
      const names = range(12, (index) => `u${index}`);
      const declarations = names.map((name, index) => declare("uniform", name, "f32", index)).join("");
      const kernel = gpu.kernel(kernelWith(declarations, names.map((name) => `_ = ${name};`).join("")));
      const launch = launcher(kernel, Object.fromEntries(names.map((name) => [name, 1])));
      const oversized = [65536, [1, 65536], [1, 1, 65536]];
      return assertRefused(gpu, launch, {
        limit: oversized.map((workgroups) => [() => launch({}, { workgroups }), "maxUniformBuffersPerShaderStage"]),
      });
    });
  });

  describe("a launch refuses a sampler", () => {
    const kernelFor = (gpu, type) => gpu.kernel(kernelWith(`@group(0) @binding(0) var s: ${type};`, "_ = s;"));
    const LINEAR = { magFilter: "linear", minFilter: "linear", mipmapFilter: "linear" };

    test("whose descriptor WebGPU would refuse", (gpu) => {
      const launch = launcher(kernelFor(gpu, "sampler"), { s: { ...LINEAR, maxAnisotropy: 4, label: "smooth" } });
      const row = (s, ...mentions) => [() => launch({ s }), '"s"', ...mentions];
      const choices = ["addressModeU", "addressModeV", "addressModeW", ...Object.keys(LINEAR)];
      const madeByTheApp = gpu.device ? [gpu.device.createSampler()] : [];
      return assertRefused(gpu, launch, {
        "invalid-argument": [
          ...[undefined, "linear", 1, gpu.zeros("f32", 1), ...madeByTheApp].map((s) => row(s)),
          row({ filter: "linear" }, "filter"),
          ...choices.flatMap((field) => [row({ [field]: "cubic" }, "cubic"), row({ [field]: 1 })]),
          ...[-1, 33, NaN, "0"].map((lodMinClamp) => row({ lodMinClamp }, "lodMinClamp")),
          ...[-1, Infinity, 1e39, NaN, "1"].map((lodMaxClamp) => row({ lodMaxClamp }, "lodMaxClamp")),
          ...[0, -1, 1.5].map((maxAnisotropy) => row({ ...LINEAR, maxAnisotropy }, "maxAnisotropy")),
          ...Object.keys(LINEAR).map((name) =>
            row({ ...LINEAR, [name]: "nearest", maxAnisotropy: 2 }, "maxAnisotropy"),
          ),
          row({ compare: "less" }, "compare"),
        ],
      });
    });

    test("that does not compare, for a binding that does", (gpu) => {
      const launch = launcher(kernelFor(gpu, "sampler_comparison"), { s: { compare: "less" } });
      return assertRefused(gpu, launch, {
        "invalid-argument": [
          [() => launch({ s: {} }), '"s"', "compare"],
          [() => launch({ s: { compare: "smaller" } }), '"s"', "smaller"],
        ],
      });
    });
  });

  describe("an empty grid", () => {
    test("takes buffers that are too short, and launches nothing", async (gpu) => {
      const add = launcher(gpu.kernel(ADD), { k: 1, x: gpu.zeros("f32", 1) });
      const grids = [{ threads: 0 }, { workgroups: [1, 0] }, { workgroups: [2 ** 20, 1, 0] }];
      for (const launches of [0, 1]) {
        for (const grid of grids) add({ x: gpu.zeros("f32", 0) }, grid);
        assert.equal(gpu.stats().launches, launches);
        add();
        await gpu.sync();
      }
    });
  });
}
