// The CPU backend stalls workgroups and shuffles atomics by its seed, so OneSweep must take both of its fallbacks here.
import { assert } from "chai";
import { it } from "node:test";
import { assertSame, checkArgsort, checkSort, orderOnHost, sample, scanOnHost } from "../support/primitives.js";
import { assertRefused, configsOf, onDevice } from "./support/devices.js";

const SEEDS = [0, 1, 2];
const sweeps = [...(await configsOf("sort")).entries()].filter(([, config]) => config.oneSweep);
assert.isNotEmpty(sweeps);

for (const [index, { items, threads }] of sweeps) {
  const tile = items * threads;
  for (const seed of SEEDS) {
    it(`OneSweep with ${threads} threads is right under seed ${seed}`, () =>
      onDevice({ limits: "desktop", seed }, ["sort", index], async (gpu) => {
        await checkSort(gpu, sample("f32", tile - 1 + seed, "special"), { descending: true });
        await checkSort(gpu, sample("u32", 7 * tile - 1 + seed), { withValues: seed > 0, start: seed });
        await checkArgsort(gpu, sample("i32", 2 * tile + 1, ["equal", "few", "reversed"][seed]));
        await checkSort(gpu, sample("u32", 2 * (tile + 1)), { segment: tile + 1, bits: [1, 9, 24][seed] });
        await checkArgsort(gpu, sample("u32", tile + 1), { bits: [0, 8, 17][seed] });
      }));
  }

  // Only a few seeds stall a workgroup between taking its ticket and publishing its counts.
  it(`OneSweep with ${threads} threads counts a stalled workgroup's tile for it`, async () => {
    const keys = sample("u32", 6 * tile);
    for (let seed = 3; seed < 40; seed++) {
      await onDevice({ limits: "desktop", seed }, ["sort", index], (gpu) => checkArgsort(gpu, keys, { bits: 8 }));
    }
  });

  it(`OneSweep with ${threads} threads is refused at the default limits`, () =>
    onDevice({ limits: "default" }, ["sort", index], (gpu) =>
      assertRefused(checkSort(gpu, sample("u32", tile)), "limit", /OneSweep's workgroup memory/),
    ));
}

const labelsOfSort = async (gpu, options) => {
  const { entries } = await gpu.trace(() => checkSort(gpu, sample("u32", 15_000), options));
  return new Set(entries.filter(({ kind }) => kind === "launch").map(({ label }) => label));
};

for (const limits of ["roomy", "desktop"]) {
  it(`an NVIDIA GPU with ${limits} limits takes OneSweep untuned, with a count too`, () =>
    onDevice({ limits, vendor: "nvidia", seed: 3 }, undefined, async (gpu) => {
      for (const count of [undefined, 0, 1, 5376, 7169, 2 ** 32 - 1]) {
        assert.hasAllKeys(await labelsOfSort(gpu, { count }), ["sort starts", "sort sweep"]);
      }
    }));
}

it("another GPU leaves OneSweep to tuning", () =>
  onDevice({ limits: "desktop", vendor: "apple" }, undefined, async (gpu) => {
    assert.hasAllKeys(await labelsOfSort(gpu), ["sort count", "sort scatter"]);
  }));

it("a graph clears OneSweep's tables and the one-pass scan's notices at each launch", async () => {
  const onePass = (await configsOf("scan")).findIndex((config) => config.onePass);
  await onDevice({ limits: "desktop", vendor: "nvidia", seed: 5 }, ["scan", onePass], async (gpu) => {
    const [x, places, sums] = [0, 1, 2].map(() => gpu.zeros("u32", 15_000));
    const graph = gpu.capture(() => {
      places.copyFrom(gpu.argsort(x));
      gpu.scan(x, { out: sums });
    });
    for (const pattern of ["random", "few", "reversed"]) {
      const data = sample("u32", x.length, pattern);
      x.write(data);
      graph.launch();
      assertSame(await places.read(), orderOnHost(data, {}), `places of ${pattern} keys`);
      assertSame(await sums.read(), scanOnHost(data), `sums of ${pattern} keys`);
    }
  });
});
