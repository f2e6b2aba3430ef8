// Kernels that look suspicious and are sound.
import { assert } from "chai";
import { describe, it } from "node:test";
import { run } from "./support/kernels.js";
import { withCpu } from "./support/runtimes.js";
import { SOUND_KERNELS } from "./support/sound-kernels.js";

describe("nothing is reported for", () => {
  for (const [name, [text, expected]] of Object.entries(SOUND_KERNELS)) {
    it(name, async () => {
      for (const seed of [undefined, 1, 2, 3]) {
        const read = (gpu) => run(gpu, text, gpu.zeros("u32", 4), { threads: 4 });
        assert.deepEqual([...(await withCpu({ seed }, read))], expected, `seed ${seed}`);
      }
    });
  }
});
