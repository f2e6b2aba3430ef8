import { assert } from "chai";
import { createRuntime } from "sluice-gpu";
import { checkGemm, readNumbers } from "../support/gemm.js";
import { assertContents, assertRejects, assertThrows } from "../support/index.js";

describe("gemm", () => {
  let gpu;
  before(async () => (gpu = await createRuntime({ persistTuning: false, profile: "webgpu-default" })));
  after(() => gpu.dispose());

  it("multiplies two small matrices into a new buffer", async () => {
    await assertContents(gpu.gemm(gpu.from([1, 2, 3, 4, 5, 6]), gpu.from([7, 8, 9]), { m: 2, n: 1, k: 3 }), [50, 122]);
  });

  it("sums 6,400 ones for each of 272 × 272 outputs", async () => {
    const ones = gpu.empty("f32", 272 * 6400);
    ones.fill(1);
    const product = await gpu.gemm(ones, ones, { m: 272, n: 272, k: 6400 }).read();
    assert.deepEqual([product.length, ...new Set(product)], [272 * 272, 6400]);
  });

  it("gives zeros for k = 0, scales c by beta there, and gives an empty buffer for m = 0", async () => {
    const none = gpu.empty("f32", 0);
    await assertContents(gpu.gemm(none, none, { m: 2, n: 3, k: 0 }), [0, 0, 0, 0, 0, 0]);
    await assertContents(gpu.gemm(none, none, { m: 1, n: 2, k: 0, beta: 2, c: gpu.from([1, 2]) }), [2, 4]);
    await assertContents(gpu.gemm(none, gpu.zeros("f32", 6), { m: 0, n: 3, k: 2 }), []);
  });

  it("matches an f64 reference for unequal m, n and k, each transpose, and beta", async () => {
    for (const [transposeA, transposeB] of [
      [false, false],
      [false, true],
      [true, false],
      [true, true],
    ]) {
      for (const [m, n, k] of [
        [1, 1, 1],
        [3, 5, 7],
        [67, 45, 33],
        [68, 132, 52],
        [1, 300, 130],
        [300, 2, 130],
        [9, 6, 2100],
      ]) {
        await checkGemm(gpu, { m, n, k, transposeA, transposeB, alpha: 0.5, beta: -2 });
      }
    }
  });

  it("honours leading dimensions, batch strides and broadcasting, and leaves the gaps in c alone", async () => {
    for (const gap of [0, 3, 4]) await checkGemm(gpu, { m: 12, n: 20, k: 36, batch: 3, gap, sharesB: gap === 3 });
  });

  it("takes f16 in and out with no shader-f16, in rows that share words", async () => {
    await checkGemm(gpu, { m: 7, n: 9, k: 35, beta: 1, dtypes: ["f16", "f16", "f16"] });
    await checkGemm(gpu, { m: 7, n: 9, k: 35, gap: 2, batch: 3, dtypes: ["f16", "f16", "f16"] });
    await checkGemm(gpu, { m: 8, n: 12, k: 48, transposeB: true, dtypes: ["f16", "f32", "f32"] });
  });

  it("keeps f16 sums in f32, where partial sums pass the largest f16", async () => {
    const [m, n, k] = [3, 8, 4096];
    const a = gpu.from(new Array(m * k).fill(16), "f16");
    const b = gpu.from(
      Array.from({ length: k * n }, (_, at) => (Math.floor(at / n) % 4 < 2 ? 2250 : -2250)),
      "f16",
    );
    assert.deepEqual(await readNumbers(gpu.gemm(a, b, { m, n, k, dtype: "f16" })), new Array(m * n).fill(0));
  });

  it("rounds an f16 result to nearest even, and overflows it to infinity", async () => {
    const values = gpu.from([2049, 2051, 65519, 65520, -1e9, 2 ** -24, 2 ** -26]);
    const halves = gpu.gemm(values, gpu.from([1]), { m: 7, n: 1, k: 1, dtype: "f16" });
    assert.deepEqual(await readNumbers(halves), [2048, 2052, 65504, Infinity, -Infinity, 2 ** -24, 0]);
  });

  it("takes views at any offset with no copy", async () => {
    for (const start of [1, 2, 3, 4, 63, 68]) {
      await checkGemm(gpu, { m: 36, n: 40, k: 44, starts: [start, start, start] });
      await checkGemm(gpu, { m: 9, n: 6, k: 2100, beta: 1, starts: [start, 0, start] });
      await checkGemm(gpu, { m: 7, n: 9, k: 36, dtypes: ["f16", "f16", "f16"], starts: [2 * start, 0, 2 * start] });
    }
  });

  it("works on views of one buffer at any offset", async () => {
    const all = gpu.from([9, 1, 2, 3, 4, 5, 6, 7, 8, 0, 0, 0, 0, 9]);
    gpu.gemm(all.view(1, 4), all.view(5, 4), { m: 2, n: 2, k: 2, c: all.view(9, 4) });
    await assertContents(all, [9, 1, 2, 3, 4, 5, 6, 7, 8, 19, 22, 43, 50, 9]);
  });

  it("compiles nothing for a new m, n or k", async () => {
    await checkGemm(gpu, { m: 20, n: 20, k: 20 });
    const { pipelinesCompiled } = gpu.stats();
    for (const size of [5, 17, 33, 64, 101]) await checkGemm(gpu, { m: size, n: size + 1, k: size + 3 });
    assert.equal(gpu.stats().pipelinesCompiled, pipelinesCompiled);
  });

  it("overwrites a c that failed work had spoiled, but passes on a failure in a", async () => {
    const spoiled = gpu.zeros("f32", 1);
    const broken =
      "@group(0) @binding(0) var<storage, read_write> x: f32; @compute @workgroup_size(1) fn main() { x = nope; }";
    gpu.kernel(broken).launch({ x: spoiled }, { threads: 1 });
    const two = gpu.from([2]);
    await assertRejects(gpu.gemm(spoiled, two, { m: 1, n: 1, k: 1 }).read(), "compile");
    await assertContents(gpu.gemm(two, two, { m: 1, n: 1, k: 1, c: spoiled }), [4]);
  });

  it("refuses bad arguments by name, and leaves nothing behind", () => {
    const [a, shape] = [gpu.zeros("f32", 4), { m: 2, n: 2, k: 2 }];
    const [integers, c] = [gpu.zeros("i32", 4), gpu.zeros("f32", 8)];
    const { handles, launches } = gpu.stats();
    assertThrows(() => gpu.gemm(a, a, { ...shape, k: 3 }), "invalid-argument", /a needs 6 elements/);
    assertThrows(() => gpu.gemm(a, integers, shape), "invalid-argument", /b: expected a buffer of f32/);
    assertThrows(() => gpu.gemm(a, a, { ...shape, m: 1.5 }), "invalid-argument", /m: /);
    assertThrows(() => gpu.gemm(a, a, { ...shape, lda: 1 }), "invalid-argument", /lda/);
    assertThrows(() => gpu.gemm(a, a, { ...shape, alpha: NaN }), "invalid-argument", /alpha/);
    assertThrows(() => gpu.gemm(a, a, { ...shape, transA: true }), "invalid-argument", /transA/);
    assertThrows(() => gpu.gemm(a, a, { ...shape, c, dtype: "f16" }), "invalid-argument", /dtype/);
    assertThrows(
      () => gpu.gemm(a, a, { ...shape, batch: 2, strideA: 0, strideB: 0, strideC: 1, c }),
      "invalid-argument",
      /overlap/,
    );
    assertThrows(() => gpu.gemm(a, a, { ...shape, c: a }), "aliasing");
    assert.include(gpu.stats(), { handles, launches });
  });

  it("tunes in a rehearsal, and the winner is right", async () => {
    const shape = { m: 1, n: 200, k: 160 };
    const multiply = () => gpu.gemm(gpu.empty("f32", 160), gpu.empty("f32", 200 * 160), shape);
    const [report] = (await gpu.rehearse(multiply, { tune: true })).tuned;
    assert.include(report, { name: "gemm", source: "measured" });
    assert.isEmpty(report.results.filter(({ status }) => status === "wrong-result" || status === "failed"));
    assert.equal((await gpu.rehearse(multiply, { tune: true })).tuned[0].source, "cache");
    await checkGemm(gpu, shape);
  });
});
