import { assert } from "chai";
import { assertContents } from "../index.js";
import { assertSame } from "../primitives.js";
import { onHardware, threadsOf } from "./support.js";

const WORD = 2n ** 32n;

/** Philox4x32-10 as its paper has it, on BigInts. */
function philox(counter, key) {
  let [[a, b, c, d], [first, second]] = [counter, key];
  for (let round = 0; round < 10; round++) {
    const [low, high] = [0xd2511f53n * a, 0xcd9e8d57n * c];
    [a, b, c, d] = [(high / WORD) ^ b ^ first, high % WORD, (low / WORD) ^ d ^ second, low % WORD];
    [first, second] = [(first + 0x9e3779b9n) % WORD, (second + 0xbb67ae85n) % WORD];
  }
  return [a, b, c, d].map(Number);
}

function bitsAt(seed, place) {
  const [key, block] = [BigInt(seed), place / 4n];
  return philox([block % WORD, block / WORD, 0n, 0n], [key % WORD, key / WORD])[place % 4n];
}

/** The known answers that come with Random123, by D. E. Shaw Research: a counter, a key, and their block. */
const VECTORS = [
  [
    [0, 0, 0, 0],
    [0, 0],
    [0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8],
  ],
  [Array(4).fill(0xffffffff), Array(2).fill(0xffffffff), [0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd]],
  [
    [0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344],
    [0xa4093822, 0x299f31d0],
    [0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1],
  ],
];

export function randomSuite(describe, test) {
  describe("random", () => {
    test("matches the published vector that a seed can reach, and the reference matches all three", async (gpu) => {
      for (const [counter, key, block] of VECTORS)
        assert.deepEqual(philox(counter.map(BigInt), key.map(BigInt)), block);
      await assertContents(gpu.random(4, { seed: 0, distribution: "bits" }), VECTORS[0][2]);
    });

    test("gives the stream from any offset, also where the counter's low word wraps", async (gpu) => {
      const tile = 8 * threadsOf(gpu);
      const cases = [
        [0, 1, 0],
        [1, 7, 3],
        [tile, 2 ** 53 - 1, 0],
        [tile - 1, 2 ** 32, 2],
        [2 * tile + 1, 5, 2 ** 34 - 701],
        [6, 5, 1],
        [9, 5, 2 ** 53 - 1],
      ];
      for (const [length, seed, offset] of cases) {
        const bits = new Uint32Array(length).map((_, at) => bitsAt(seed, BigInt(offset) + BigInt(at)));
        assertSame(await gpu.random(length, { seed, offset, distribution: "bits" }).read(), bits, "bits");
        assertSame(
          await gpu.random(length, { seed, offset }).read(),
          Float32Array.from(bits, (it) => (it >>> 8) / 2 ** 24),
          "uniform",
        );
      }
    });

    test("gives normal numbers with the moments of a normal distribution", async (gpu) => {
      for (const length of [40_000, ...onHardware(gpu, 2 ** 23)]) {
        const numbers = await gpu.random(length, { seed: 3, distribution: "normal" }).read();
        const meanOf = (term) => numbers.reduce((sum, it, at) => sum + term(it, at), 0) / length;
        // Each bound is four standard errors.
        const error = 4 / Math.sqrt(length);
        assert.closeTo(
          meanOf((it) => it),
          0,
          error,
        );
        assert.closeTo(
          meanOf((it) => it ** 2),
          1,
          error * Math.sqrt(2),
        );
        assert.closeTo(
          meanOf((it) => it ** 4),
          3,
          error * Math.sqrt(96),
        );
        assert.closeTo(
          meanOf((it, at) => it * numbers.at(at - 1)),
          0,
          error,
        );
        assertSame(
          await gpu.random(9, { seed: 3, offset: 1023, distribution: "normal" }).read(),
          numbers.slice(1023, 1032),
          "a part",
        );
      }
    });
  });
}
