import { assert } from "chai";
import { PROGRAM_KERNELS, PROGRAM_STAND_INS, playAtOnce } from "../support/program/index.js";
import { DRY, WEBGPU, withRuntime } from "../support/runtimes.js";
import * as suites from "../support/suites/index.js";

for (const suite of Object.values(suites)) suite({ describe, it }, WEBGPU, { seeds: 2 });

describe("the dry backend beside the real one", () => {
  it("gives the same stats and the same trace for one random program", async () => {
    const play = async (gpu) => {
      await Promise.all(PROGRAM_KERNELS.map((wgsl) => gpu.kernel(wgsl).compile()));
      let stats;
      const { entries } = await gpu.trace(() => {
        const checked = playAtOnce(gpu, 7, 1500);
        stats = gpu.stats();
        return checked;
      });
      return { stats: { ...stats, bindGroupsCreated: 0 }, entries: entries.map(({ gpuMs: _, ...entry }) => entry) };
    };
    for (const flush of [{}, { launches: 3, lockedBuffers: 6 }]) {
      const [real, profile] = await withRuntime({ ...WEBGPU, flush }, async (gpu) => [await play(gpu), gpu.properties]);
      assert.deepEqual(await withRuntime({ ...DRY, standIns: PROGRAM_STAND_INS, flush, profile }, play), real);
    }
  });
});
