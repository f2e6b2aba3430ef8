import { checkArgsort, checkSort, sample } from "../primitives.js";
import { WORDS, countsFor, onHardware, threadsOf } from "./support.js";

const PATTERNS = ["special", "few", "random", "reversed", "equal"];

async function checkBoth(gpu, data, options) {
  await checkSort(gpu, data, options);
  await checkArgsort(gpu, data, options);
}

export function sortSuite(describe, test) {
  describe("sort and argsort", () => {
    test("give one order, around each boundary", async (gpu) => {
      const tile = 16 * threadsOf(gpu);
      for (const [at, length] of [0, 1, 2, tile, tile + 1, 3 * tile - 1, ...onHardware(gpu, 2 ** 20 + 1)].entries()) {
        const data = sample(WORDS[at % 3], length, PATTERNS[at % 5]);
        await checkArgsort(gpu, data, { descending: at % 2 === 0, start: length ? 1 : undefined });
      }
    });

    test("sort each segment apart", async (gpu) => {
      const tile = 16 * threadsOf(gpu);
      const short = [1, 2, 3, 17, tile / 4, tile / 2 + 1].map((segment) => [Math.ceil(tile / segment) + 1, segment]);
      const shapes = [...short, [2, tile], [3, tile + 1], ...onHardware(gpu, [1024, 1024], [3, 33 * tile])];
      for (const [at, [segments, segment]] of shapes.entries()) {
        const data = sample(WORDS[at % 3], segments * segment, PATTERNS[at % 3]);
        await checkBoth(gpu, data, { segment, descending: at % 2 === 1, start: 1 });
      }
    });

    test("go by the low bits alone", async (gpu) => {
      const tile = 16 * threadsOf(gpu);
      for (const [at, bits] of [0, 1, 7, 9, 16, 17, 24, 31, 32].entries()) {
        await checkBoth(gpu, sample("u32", 600), { bits, descending: at % 2 === 0, segment: at % 3 ? 200 : undefined });
        await checkBoth(gpu, sample("u32", tile + 1), { bits, descending: at % 2 === 1, start: 1 });
      }
      await checkBoth(gpu, sample("u32", 2 * tile + 2), { bits: 3, segment: tile + 1, withValues: false });
    });

    test("take as many elements as a count says", async (gpu) => {
      const tile = 16 * threadsOf(gpu);
      for (const [length, bits] of [[300], [2 * tile], [tile + 9, 5], ...onHardware(gpu, [2 ** 20])]) {
        const data = bits ? sample("u32", length) : sample("f32", length, "special");
        for (const count of countsFor(length, tile)) await checkBoth(gpu, data, { count, bits, start: 1 });
      }
      for (const count of [0, 1000, tile + 1]) await checkBoth(gpu, sample("u32", 33 * tile), { count, bits: 9 });
    });
  });
}
