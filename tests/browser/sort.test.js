import { assert } from "chai";
import { createRuntime } from "sluice-gpu";
import { assertContents } from "../support/index.js";
import { assertSame, checkArgsort, checkSort, footprint, sample } from "../support/primitives.js";
import { assertTunes, createModestRuntime, withEachConfig, workgroupSize } from "./each-config.js";

describe("sort", () => {
  let gpu;
  // OneSweep needs more than the default limits.
  let roomy;
  before(
    async () => ([gpu, roomy] = await Promise.all([createModestRuntime(), createRuntime({ persistTuning: false })])),
  );
  after(() => [gpu, roomy].forEach((runtime) => runtime.dispose()));

  it("sorts each dtype in both directions, stably", async () => {
    for (const dtype of ["f32", "i32", "u32"]) {
      for (const length of [0, 1, 2, 300, 5000]) {
        for (const descending of [false, true]) await checkSort(gpu, sample(dtype, length, "special"), { descending });
      }
    }
  });

  it("sorts equal, sorted, reversed and few-valued keys", async () => {
    for (const pattern of ["equal", "sorted", "reversed", "few"]) {
      for (const length of [4096, 8192]) {
        await checkSort(gpu, sample("u32", length, pattern));
        await checkSort(gpu, sample("f32", length, pattern), { descending: true, withValues: false });
      }
    }
  });

  it("is right in every configuration, around each boundary", async () => {
    const gpu = roomy;
    const { isSoftware } = gpu.properties;
    const large = isSoftware ? undefined : sample("f32", 2 ** 22 + 4099, "special");
    await withEachConfig(gpu, "sort", async ({ items, blocks = 1024, threads = workgroupSize(gpu) }) => {
      const tile = items * threads;
      // Past 32 tiles the counts take a launch of their own, and past `blocks` tiles share a workgroup.
      const longer = [32 * tile, 32 * tile + 1, blocks * tile + 1].filter((length) => length < 2 ** 18);
      const lengths = [tile - 1, tile, tile + 1, ...(isSoftware ? longer.slice(2) : longer)];
      for (const length of lengths) await checkSort(gpu, sample("f32", length, "special"));
      if (large) await checkSort(gpu, large);
      // Without values the kernels are other text, which a driver may compile differently.
      for (const length of isSoftware ? [] : [tile, 3 * tile, 32 * tile + 1]) {
        await checkSort(gpu, sample("i32", length, "few"), { withValues: false });
        await checkSort(gpu, sample("u32", length), { withValues: false, start: 1 });
      }
    });
  });

  it("sorts 1,001,000 descending keys", async () => {
    const ascending = new Uint32Array(1_001_000).map((_, index) => index);
    using keys = gpu.from(ascending.toReversed());
    gpu.sort(keys);
    assertSame(await keys.read(), ascending, "keys");
  });

  it("takes views at any offset with no copy", async () => {
    for (const data of [sample("f32", 300, "special"), sample("i32", 5000)]) {
      await checkSort(gpu, data, { start: 1 });
      await checkSort(gpu, data, { start: 127, withValues: false });
    }
  });

  it("sorts views, with keys and values in one buffer, and leaves the rest alone", async () => {
    const both = gpu.from([9, 3, 1, 2, 9, 30, 10, 20, 9]);
    gpu.sort(both.view(1, 3), { values: both.view(5, 3) });
    await assertContents(both, [9, 1, 2, 3, 9, 10, 20, 30, 9]);

    const data = sample("i32", 10_240);
    data.copyWithin(5120, 1, 5001);
    const long = gpu.from(data);
    gpu.sort(long.view(1, 5000), { values: long.view(5120, 5000) });
    data.set(data.subarray(1, 5001).sort(), 5120);
    assertSame(await long.read(), data, "the buffer");
  });

  it("compiles nothing for a new length, dtype or direction, and leaves no scratch behind", async () => {
    for (const length of [5, 5000]) await checkSort(gpu, sample("u32", length));
    const before = footprint(gpu);
    for (const length of [6, 4000, 9001]) await checkSort(gpu, sample("f32", length), { descending: true });
    assert.deepEqual(footprint(gpu), before);
  });

  it("runs a grid past the device's limit", async () => {
    const profile = { maxComputeWorkgroupsPerDimension: 2 };
    using small = await createRuntime({ persistTuning: false, profile });
    await checkSort(small, sample("f32", 9000, "special"), { withValues: false });
  });

  it("sorts segments and low bits, and gives places, in every configuration", () =>
    withEachConfig(roomy, "sort", async ({ items, threads = workgroupSize(roomy) }) => {
      const segment = items * threads + 1;
      await checkArgsort(roomy, sample("u32", 2 * segment), { segment, bits: 20 });
      await checkSort(roomy, sample("f32", 3000, "special"), { segment: 100 });
    }));

  it("sorts skewed keys in every configuration", () =>
    withEachConfig(roomy, "sort", async () => {
      const length = roomy.properties.isSoftware ? 12_000 : 2 ** 20 + 1;
      for (const pattern of ["equal", "reversed", "few"]) await checkSort(roomy, sample("u32", length, pattern));
    }));

  it("can be tuned", () =>
    assertTunes(roomy, () => roomy.sort(roomy.zeros("f32", 9000), { values: roomy.zeros("u32", 9000) })));
});
