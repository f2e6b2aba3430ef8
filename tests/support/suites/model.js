import { assert } from "chai";
import { playWithPauses } from "../program.js";
import { onRuntime } from "../runtimes.js";

const SETTINGS = [
  {},
  { flush: { launches: 1 } },
  { flush: { launches: 7, lockedBuffers: 3 } },
  { flush: { lockedBytes: 10_000 } },
  { flush: { launches: Infinity, lockedBuffers: Infinity, lockedBytes: Infinity } },
  { memoryLimit: 360_000, profile: { maxComputeWorkgroupsPerDimension: 80 } },
];

export function modelSuite({ describe, it }, defaults, { seeds }) {
  describe("random programs", () => {
    for (const [place, settings] of SETTINGS.entries()) {
      const words = JSON.stringify(settings, (_, value) => (value === Infinity ? "Infinity" : value));
      onRuntime(it, defaults)(`match a plain model and leave nothing behind, with ${words}`, settings, async (gpu) => {
        for (let seed = 1000 * place; seed < 1000 * place + seeds; seed++) {
          await playWithPauses(gpu, seed, 600).catch((error) => {
            throw new Error(`seed ${seed}: ${error.message.slice(0, 300)}`, { cause: error });
          });
        }
        gpu.trim();
        assert.include(gpu.stats(), { handles: 0, collected: 0, bytesInUse: 0, bytesReserved: 0 });
      });
    }
  });
}
