import { range } from "../support/runtimes.js";
import { withBoth } from "./cpu/compare.js";
import { assertMatches, sourceOf } from "./cpu/programs.js";
import { randomProgram } from "./cpu/random/kernels.js";

const KERNEL_COUNT = 60;

describe("the CPU backend agrees with the device on a random kernel", () => {
  for (const seed of range(KERNEL_COUNT, (index) => index + 1)) {
    it(`of seed ${seed}`, async () => {
      const program = randomProgram(seed);
      try {
        // The seed also picks the order of the CPU backend's threads, which must make no difference.
        await withBoth((onCpu, onDevice) => assertMatches(onCpu, onDevice, program), { seed });
      } catch (cause) {
        throw new Error(`the kernel of seed ${seed} failed:\n${sourceOf(program)}`, { cause });
      }
    });
  }
});
