import { assert } from "chai";
import { PROGRAM_STAND_INS, playWithPauses, stepsFor } from "../program/index.js";
import { onRuntime } from "../runtimes.js";

const SETTINGS = [
  {},
  { flush: { launches: 1 } },
  { flush: { launches: 7, lockedBuffers: 3 } },
  { flush: { lockedBytes: 10_000 } },
  { flush: { launches: Infinity, lockedBuffers: Infinity, lockedBytes: Infinity } },
  { memoryLimit: 360_000, profile: { maxComputeWorkgroupsPerDimension: 80 } },
  { memoryLimit: 60_000 },
];

export function modelSuite({ describe, it }, defaults, { seeds }) {
  const test = onRuntime(it, { ...defaults, standIns: PROGRAM_STAND_INS });

  describe("random programs", () => {
    for (const [place, settings] of SETTINGS.entries()) {
      const words = JSON.stringify(settings, (_, value) => (value === Infinity ? "Infinity" : value));
      test(`match a plain model and leave nothing behind, with ${words}`, settings, async (gpu) => {
        const [taken, hasLimit] = [new Set(), "memoryLimit" in settings];
        for (let seed = 1000 * place; seed < 1000 * place + seeds; seed++) {
          const names = await playWithPauses(gpu, seed, 600, hasLimit).catch((error) => {
            throw new Error(`seed ${seed}: ${error.message.slice(0, 300)}`, { cause: error });
          });
          for (const name of names) taken.add(name);
        }
        // Under a limit, what is refused depends on how far the loads have come, and so do the steps after it.
        assert.includeMembers([...taken], hasLimit ? ["refusal"] : Object.keys(stepsFor(gpu)));
        gpu.trim();
        assert.include(gpu.stats(), { handles: 0, collected: 0, bytesInUse: 0, bytesReserved: 0 });
      });
    }
  });
}
