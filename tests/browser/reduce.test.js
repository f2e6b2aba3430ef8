import { assert } from "chai";
import { createRuntime } from "sluice-gpu";
import { assertContents, assertThrows } from "../support/index.js";
import { OPS, checkReduce, floatsOfBits, footprint, sample } from "../support/primitives.js";
import { assertTunes, createModestRuntime, withEachConfig } from "./each-config.js";

describe("reduce", () => {
  let gpu;
  before(async () => (gpu = await createModestRuntime()));
  after(() => gpu.dispose());

  it("matches the reference for each operation and dtype", async () => {
    for (const dtype of ["f32", "i32", "u32"]) {
      for (const op of OPS) {
        for (const length of [1, 2, 1000, 8193]) {
          await checkReduce(gpu, sample(dtype, length, op === "sum" ? "whole" : "random"), op);
        }
      }
    }
  });

  it("is right in every configuration, around each boundary and for any segment", async () => {
    const shapes = [
      ...[3, 1023, 1025, 8192, 8193, 16_385, 32_767, 32_769].map((segment) => [1, segment]),
      ...[1, 2, 5, 8, 33].map((segment) => [301, segment]),
      [9, 257],
      [3, 20_001],
      ...(gpu.properties.isSoftware
        ? []
        : [
            [1, 2 ** 22 + 1],
            [2 ** 18 + 1, 3],
            [4099, 1000],
          ]),
    ];
    for (const [segments, segment] of shapes) {
      const [floats, integers] = [sample("f32", segments * segment, "whole"), sample("i32", segments * segment)];
      await withEachConfig(gpu, "reduce", async () => {
        await checkReduce(gpu, floats, "sum", segment);
        await checkReduce(gpu, integers, "argmax", segment);
      });
    }
  });

  it("lets the first NaN win, and gives ties to the lowest index, also across parts", async () => {
    const late = sample("f32", 40_000);
    late[39_999] = late[21_000] = NaN;
    for (const op of OPS.slice(1)) {
      await checkReduce(gpu, late, op);
      await checkReduce(gpu, sample("f32", 600, "special"), op, 3);
      for (const pattern of ["equal", "few"]) await checkReduce(gpu, sample("u32", 40_000, pattern), op, 20_000);
      await checkReduce(gpu, new Uint32Array([2 ** 32 - 1, 2 ** 32 - 1, 0, 0]), op, 2);
      await checkReduce(gpu, floatsOfBits([0, 0x80000000, 0x80000000, 0]), op, 2);
    }
  });

  it("keeps an infinity or a NaN within its own segment's sum", async () => {
    const x = gpu.from([1, Infinity, 2, 1, 2, 3, NaN, 1, 1, 4, 5, 6]);
    await assertContents(gpu.reduce(x, "sum", { segment: 3 }), [Infinity, 6, NaN, 15]);
  });

  it("sums floats through a tree, and to the same bits each time", async () => {
    const length = gpu.properties.isSoftware ? 2 ** 18 : 2 ** 25 - 3;
    const x = gpu.empty("f32", length);
    x.fill(0.1);
    const sums = await Promise.all([0, 1, 2].map(async () => (await gpu.reduce(x, "sum").read())[0]));
    assert.closeTo(sums[0] / (length * Math.fround(0.1)), 1, 1e-6);
    assert.equal(new Set(sums).size, 1);
    x.dispose();
  });

  it("sums nothing to 0, and has no extreme of nothing", async () => {
    const none = gpu.empty("i32", 0);
    await assertContents(gpu.reduce(none, "sum"), [0]);
    await assertContents(gpu.reduce(none, "sum", { segment: 4 }), []);
    for (const op of OPS.slice(1)) assertThrows(() => gpu.reduce(none, op), "invalid-argument", /empty/);
  });

  it("takes a view at any offset with no copy", async () => {
    const [floats, integers] = [sample("f32", 20_000, "whole"), sample("i32", 20_000)];
    await withEachConfig(gpu, "reduce", async () => {
      await checkReduce(gpu, floats, "sum", 100, 1);
      for (const op of ["max", "argmin"]) await checkReduce(gpu, integers, op, 10_000, 127);
    });
  });

  it("compiles nothing for a new length, and leaves no scratch behind", async () => {
    await checkReduce(gpu, sample("u32", 5), "sum");
    const before = footprint(gpu);
    for (const length of [6, 4097, 50_000]) await checkReduce(gpu, sample("u32", length), "sum");
    assert.deepEqual(footprint(gpu), before);
  });

  it("runs a grid past the device's limit", async () => {
    using small = await createRuntime({ persistTuning: false, profile: { maxComputeWorkgroupsPerDimension: 2 } });
    await checkReduce(small, sample("i32", 30_000), "argmin");
  });

  it("can be tuned", () => assertTunes(gpu, () => gpu.reduce(gpu.zeros("f32", 10_000), "sum")));
});
