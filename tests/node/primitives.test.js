import { assert } from "chai";
import { after, before, describe, it } from "node:test";
import { createRuntime } from "sluice-gpu";
import { checkGemm } from "../support/gemm.js";
import { assertContents, assertRejects, assertThrows } from "../support/index.js";
import {
  MISTAKEN_STATEMENTS,
  OPS,
  checkReduce,
  checkScan,
  checkSort,
  footprint,
  resultOf,
  sample,
} from "../support/primitives.js";

const DTYPES = ["f32", "i32", "u32"];

describe("built-ins on the host", () => {
  let gpu;
  before(async () => (gpu = await createRuntime({ backend: "dry", builtins: "cpu" })));
  after(() => gpu.dispose());

  it("reduces as the reference does", async () => {
    for (const dtype of DTYPES) {
      for (const segment of [undefined, 1, 3, 9000]) {
        await checkReduce(gpu, sample(dtype, 18_000, "whole"), "sum", segment);
        for (const op of OPS.slice(1)) {
          for (const pattern of ["special", "few"]) await checkReduce(gpu, sample(dtype, 18_000, pattern), op, segment);
        }
      }
    }
  });

  it("scans as the reference does", async () => {
    for (const dtype of DTYPES) {
      for (const length of [0, 1, 9000]) {
        await checkScan(gpu, sample(dtype, length), { exclusive: true });
        await checkScan(gpu, sample(dtype, length), { inPlace: true });
      }
    }
    const all = gpu.from([1, 2, 3, 4]);
    gpu.scan(all.view(0, 3), { out: all.view(1, 3) });
    await assertContents(all, [1, 1, 3, 6]);
  });

  it("sorts as the reference does", async () => {
    for (const dtype of DTYPES) {
      for (const length of [0, 1, 2, 9000]) {
        await checkSort(gpu, sample(dtype, length, "special"), { descending: true });
        await checkSort(gpu, sample(dtype, length, "few"));
        await checkSort(gpu, sample(dtype, length, "special"), { withValues: false });
      }
    }
  });

  it("multiplies as the reference does", async () => {
    await checkGemm(gpu, { m: 3, n: 1030, k: 5, transposeA: true, alpha: 2, beta: -1, batch: 2, gap: 3 });
    await checkGemm(gpu, { m: 7, n: 9, k: 35, transposeB: true, beta: 1, dtypes: ["f16", "f32", "f16"] });
  });

  it("multiplies an f16 matrix that would not fit the host's memory as f64", async () => {
    const profile = { maxBufferSize: 2 ** 30, maxStorageBufferBindingSize: 2 ** 30 };
    const roomy = await createRuntime({ backend: "dry", builtins: "cpu", profile });
    const lda = 2 ** 28;
    const a = roomy.zeros("f16", lda + 2);
    a.view(lda).write([2, 3]);
    await assertContents(roomy.gemm(a, roomy.from([10, 100]), { m: 2, n: 1, k: 2, lda }), [0, 320]);
    roomy.dispose();
  });

  it("sees and changes exactly a view, at any offset and with no copy", async () => {
    for (const start of [1, 127]) {
      const data = sample("i32", 9000);
      await checkReduce(gpu, data, "argmax", undefined, start);
      for (const inPlace of [false, true]) await checkScan(gpu, data, { start, inPlace });
      await checkSort(gpu, data, { start });
      await checkGemm(gpu, { m: 4, n: 8, k: 12, starts: [start, start + 1, start + 2] });
    }
  });

  it("gives a stand-in for elementwise exactly the views", async () => {
    const dry = await createRuntime({ backend: "dry", standIns: { elementwise: ({ x, y }) => y.set(x) } });
    const [copied] = await resultOf(dry, 1, (upload) => {
      const [x, y] = [upload(Float32Array.of(1, 2, 3)), upload(new Float32Array(3))];
      dry.elementwise("y = x;", { x, y });
      return [y];
    });
    assert.deepEqual([...copied], [1, 2, 3]);
    dry.dispose();
  });

  it("copies a view only where it could not otherwise be bound", async () => {
    const dry = await createRuntime({ backend: "dry" });
    const copiesOf = (call) => {
      const { viewCopies } = dry.stats();
      call();
      return dry.stats().viewCopies - viewCopies;
    };
    const x = dry.empty("u32", 2 ** 25 + 1);
    assert.equal(
      copiesOf(() => dry.reduce(x.view(1, 2 ** 25 - 1), "sum")),
      0,
    );
    assert.equal(
      copiesOf(() => dry.reduce(x.view(1), "sum")),
      1,
    );
    assert.equal(
      copiesOf(() => dry.elementwise("a++; b++;", { a: x.view(1, 9), b: x.view(65, 9) })),
      0,
    );
    assert.equal(
      copiesOf(() => dry.elementwise("a++; b++;", { a: x.view(1, 9), b: x.view(10, 9) })),
      1,
    );
    assert.equal(
      copiesOf(() => dry.elementwise("a = b;", { a: x.view(1, 9), b: x.view(65, 9) })),
      1,
    );
    dry.dispose();
  });

  it("copies the smaller side where views share a buffer", async () => {
    const [large, small] = [2 ** 22, 2 ** 18];
    const [m, n, k] = [65536, 4, 64];
    const calls = [
      (dry, all) => dry.gemm(all.view(0, large), dry.zeros("f32", k * n), { m, n, k, c: all.view(large + 1, small) }),
      (dry, all) => dry.gemm(all.view(0, small), dry.zeros("f32", k * n), { m, n: k, k: n, c: all.view(small + 1) }),
    ];
    for (const call of calls) {
      const dry = await createRuntime({ backend: "dry", memoryLimit: 24 << 20 });
      call(dry, dry.zeros("f32", large + 1 + small));
      assert.equal(dry.stats().viewCopies, 1);
      dry.dispose();
    }
  });

  it("copies a written view back, and leaves its neighbours alone", async () => {
    const all = gpu.from([...Array(1024).fill(1), 7, 10, 20, 7]);
    gpu.gemm(all.view(0, 1024), gpu.from(Array(512).fill(2)), { m: 2, n: 1, k: 512, beta: 1, c: all.view(1025, 2) });
    await assertContents(all.view(1023), [1, 7, 1034, 1044, 7]);
  });

  it("counts one copy against memoryLimit for a view that is given twice", async () => {
    const dry = await createRuntime({ backend: "dry", memoryLimit: 3.5 * 2 ** 20 });
    const kernel = dry.kernel(`
      @group(0) @binding(0) var<storage> a: array<f32>;
      @group(0) @binding(1) var<storage> b: array<f32>;
      @group(0) @binding(2) var<storage, read_write> y: f32;
      @compute @workgroup_size(1) fn main() { y = a[0] + b[0]; }`);
    const view = dry.zeros("f32", 2 ** 19).view(1, 2 ** 18);
    kernel.launch({ a: view, b: view, y: dry.zeros("f32", 1) }, { threads: 1 });
    assert.equal(dry.stats().viewCopies, 1);
    dry.dispose();
  });

  it("computes nothing from what a skipped kernel would have written", async () => {
    const x = gpu.zeros("f32", 4);
    gpu.elementwise("x = 1.0;", { x }, { label: "ones" });
    await assertRejects(gpu.reduce(x, "sum").read(), "not-executed", /ones/);
  });

  it("calls a stand-in for elementwise, also on elements that end inside a word", async () => {
    const standIns = { double: ({ x, y, by }) => y.set(x.map((element) => element * by)) };
    const dry = await createRuntime({ backend: "dry", standIns });
    const x = dry.from([1, 2, 3], "u8");
    dry.elementwise("y = x * u32(by);", { x, y: x, by: 2 }, { label: "double" });
    await assertContents(x, [2, 4, 6]);
    dry.dispose();
  });
});

describe("the arguments of built-ins", () => {
  let gpu, x;
  before(async () => {
    gpu = await createRuntime({ backend: "dry", builtins: "cpu" });
    x = gpu.from([4, 3, 2, 1]);
  });
  after(() => gpu.dispose());

  /** Each row is a call and the pattern of its message. */
  async function assertRefused(code, rows) {
    for (const [call, pattern] of rows) {
      const before = [footprint(gpu), gpu.stats().launches];
      gpu.scope(() => assertThrows(call, code, pattern));
      assert.deepEqual([footprint(gpu), gpu.stats().launches], before);
    }
    await assertContents(x, [4, 3, 2, 1]);
  }

  it("are refused by name when they are of the wrong kind", () =>
    assertRefused("invalid-argument", [
      [() => gpu.reduce([1], "sum"), /x: expected a DeviceBuffer/],
      [() => gpu.scan(x.as("f16")), /f32, i32 or u32, got a buffer of 8 f16/],
      [() => gpu.reduce(x, "mean"), /op: expected "sum".*"mean"/],
      [() => gpu.reduce(x, "sum", { segment: 3 }), /segment: .*4, got 3/],
      [() => gpu.reduce(x, "sum", { segment: 0 }), /segment/],
      [() => gpu.reduce(x, "sum", { segments: 2 }), /unknown option "segments"/],
      [() => gpu.scan(x, { out: x.as("u32") }), /out: expected a buffer of 4 f32, got a buffer of 4 u32/],
      [() => gpu.scan(x, { out: x.view(1) }), /out: /],
      [() => gpu.scan(x, { exclusive: 1 }), /exclusive: /],
      [() => gpu.sort(x.as("u8")), /keys: /],
      [() => gpu.sort(x, { values: gpu.zeros("u32", 3) }), /values: .*4 keys, got a buffer of 3/],
      [() => gpu.elementwise(1, { x }), /statements: /],
      [() => gpu.elementwise("", { a: 1 }), /a DeviceBuffer among/],
      [() => gpu.elementwise("x = y;", { x, y: x.view(1) }), /"y": expected 4 elements, as in "x"/],
      [() => gpu.elementwise("x = a;", { x, a: "1" }), /"a": expected a DeviceBuffer, .*a number/],
      [() => gpu.elementwise("x = a;", { x, a: undefined }), /"a": expected a DeviceBuffer, .*got nothing/],
      [() => gpu.elementwise("x = a;", { x, a: { f32: 1, u32: 1 } }), /"a": expected a DeviceBuffer, /],
      [() => gpu.elementwise("sum += x;", { x, sum: 0 }), /"sum": .*because it is assigned/],
      [() => gpu.elementwise("x = f32(a);", { x, a: { u32: -1 } }), /"a": .*fits u32, got -1/],
      [() => gpu.elementwise("x = f32(a);", { x, a: { i32: 0.5 } }), /"a": .*fits i32/],
      [() => gpu.elementwise("y = 1u;", { y: x.as("u8").view(0, 3) }), /"y": .*split/],
      ...["i", "a b", "let", "2x", "", "__a"].map((name) => [() => gpu.elementwise("", { [name]: x }), /identifier/]),
    ]));

  it("are refused when statements would quietly leave a buffer as it was", async () => {
    const [y, z] = [gpu.zeros("f32", 4), gpu.zeros("f32", 4)];
    for (const [statements, code, message] of MISTAKEN_STATEMENTS) {
      await assertRefused(code, [[() => gpu.elementwise(statements, { x, y, z }), message]]);
    }
  });

  it("are refused when they overlap", () =>
    assertRefused("aliasing", [
      [() => gpu.sort(x, { values: x }), /"keys" and "values"/],
      [() => gpu.sort(x.view(0, 3), { values: x.view(1, 3) }), /"keys" and "values"/],
      [() => gpu.elementwise("b = a;", { a: x.view(0, 3), b: x.view(1, 3) }), /"b" is writable and overlaps "a"/],
      [() => gpu.elementwise("a = 1.0; b = 2.0;", { a: x, b: x }), /"a" and "b"/],
    ]));

  it("may be as large as a binding, and no larger", async () => {
    const dry = await createRuntime({ backend: "dry" });
    const over = dry.empty("u32", 2 ** 25 + 1);
    const calls = [(x) => dry.reduce(x, "max"), (x) => dry.scan(x), (x) => dry.sort(x)];
    for (const call of [...calls, (x) => dry.elementwise("x++;", { x })]) {
      assertThrows(() => call(over), "limit", /maxStorageBufferBindingSize/);
      const { launches } = dry.stats();
      call(over.view(0, 2 ** 25));
      assert.isAbove(dry.stats().launches, launches);
    }
    dry.dispose();
  });

  it("appear in a trace of elementwise under their labels or names", async () => {
    const y = Object.assign(gpu.empty("f32", 4), { label: "result" });
    const { entries } = await gpu.trace(() => gpu.elementwise("y = a * x;", { a: 2, x, y }, { label: "scale" }));
    const launches = entries.filter(({ kind }) => kind === "launch");
    assert.lengthOf(launches, 1);
    assert.deepInclude(launches[0], { label: "scale", reads: ["x"], writes: ["result"] });
  });
});

it("a desktop GPU takes one pass, untuned, for a long sum of integers into another buffer", async () => {
  const cases = [
    ["nvidia", "u32", 2 ** 22, false, 1],
    ["amd", "i32", 2 ** 24, false, 1],
    ["nvidia", "u32", 2 ** 22, true, 2],
    ["nvidia", "f32", 2 ** 22, false, 2],
    ["nvidia", "u32", 2 ** 21, false, 2],
    ["apple", "u32", 2 ** 22, false, 2],
  ];
  for (const [vendor, dtype, length, inPlace, launches] of cases) {
    const gpu = await createRuntime({ backend: "dry", profile: { vendor } });
    const x = gpu.zeros(dtype, length);
    gpu.scan(x, inPlace ? { out: x } : {});
    assert.equal(gpu.stats().launches, launches, `${length} ${dtype} on ${vendor}`);
    gpu.dispose();
  }
});
