import { assert } from "chai";
import { createRuntime } from "sluice-gpu";
import { assertContents } from "../support/index.js";
import { ONE_PASS_BLOCK, assertSame, checkScan, footprint, sample, scanOnHost } from "../support/primitives.js";
import { assertTunes, createModestRuntime, withEachConfig, workgroupSize } from "./each-config.js";

describe("scan", () => {
  let gpu;
  before(async () => (gpu = await createModestRuntime()));
  after(() => gpu.dispose());

  it("turns 2,048 ones into 1 to 2,048", async () => {
    const counting = Array.from({ length: 2048 }, (_, index) => index + 1);
    await assertContents(gpu.scan(gpu.from(new Float32Array(2048).fill(1))), counting);
  });

  it("is inclusive or exclusive, in place or not, for each dtype, and integers wrap", async () => {
    for (const dtype of ["f32", "i32", "u32"]) {
      for (const length of [0, 1, 300, 9000]) {
        await checkScan(gpu, sample(dtype, length, "whole"), { exclusive: true });
        await checkScan(gpu, sample(dtype, length, "whole"), { inPlace: true });
      }
    }
  });

  it("is right in every configuration, around each boundary", async () => {
    const large = gpu.properties.isSoftware ? [] : [sample("u32", 2 ** 23 + 4097)];
    await withEachConfig(gpu, "scan", async ({ items, onePass }) => {
      const tile = onePass ? ONE_PASS_BLOCK : items * workgroupSize(gpu);
      const lengths = [2, tile - 1, tile, tile + 1, 8192, 8193, 4 * tile, 5 * tile + 1];
      for (const data of [...lengths.map((length) => sample("u32", length)), ...large]) {
        await checkScan(gpu, data, { exclusive: data.length % 4 === 1 });
      }
    });
  });

  it("lets an infinity or a NaN reach only what follows it", async () => {
    const data = sample("f32", 10_000, "whole");
    [data[4100], data[9000]] = [Infinity, NaN];
    for (const exclusive of [false, true]) await checkScan(gpu, data, { exclusive });
  });

  it("keeps long float sums accurate, and the same bits each time", async () => {
    const data = sample("f32", gpu.properties.isSoftware ? 50_000 : 2 ** 24 + 5).map(Math.abs);
    using x = gpu.from(data);
    const [first, second] = await Promise.all(gpu.scope(() => [gpu.scan(x).read(), gpu.scan(x).read()]));
    assertSame(first, scanOnHost(data), "sums", (a, b) => Math.abs(a - b) <= 2e-6 * b);
    assertSame(second, first, "the second run");
  });

  it("takes views at any offset with no copy", async () => {
    const data = sample("u32", 9000);
    await withEachConfig(gpu, "scan", () => checkScan(gpu, data, { start: 1 }));
    await checkScan(gpu, data, { start: 127, inPlace: true });
  });

  it("writes to a view of its input: disjoint, shifted either way, or the same", async () => {
    for (const [from, to] of [
      [0, 5001],
      [1, 70],
      [70, 1],
      [3, 3],
    ]) {
      const data = sample("i32", 10_003);
      const all = gpu.from(data);
      const out = all.view(to, 5000);
      assert.strictEqual(gpu.scan(all.view(from, 5000), { out }), out);
      data.set(scanOnHost(data.subarray(from, from + 5000)), to);
      assertSame(await all.read(), data, `from ${from} to ${to}`);
    }
  });

  it("compiles nothing for a new length, and leaves no scratch behind", async () => {
    await checkScan(gpu, sample("u32", 9000));
    const before = footprint(gpu);
    for (const length of [6, 4097, 50_000]) await checkScan(gpu, sample("u32", length));
    assert.deepEqual(footprint(gpu), before);
  });

  it("runs a grid past the device's limit", async () => {
    const profile = { maxComputeWorkgroupsPerDimension: 2 };
    using small = await createRuntime({ persistTuning: false, profile });
    await checkScan(small, sample("f32", 20_000, "whole"));
  });

  it("takes two passes in place, even in the configuration of one", () =>
    withEachConfig(gpu, "scan", async ({ onePass }) => {
      for (const inPlace of [false, true]) {
        const { entries } = await gpu.trace(() => checkScan(gpu, sample("u32", 10_000), { inPlace }));
        assert.lengthOf(
          entries.filter(({ kind }) => kind === "launch"),
          onePass && !inPlace ? 1 : 2,
        );
      }
    }));

  it("can be tuned", () => assertTunes(gpu, () => gpu.scan(gpu.zeros("u32", 10_000))));
});
