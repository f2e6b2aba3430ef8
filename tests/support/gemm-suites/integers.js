import { assert } from "chai";
import { INPUT_PAIRS, TRANSPOSES, WRAPPING, dealt, extremesOf, withResult } from "../gemm-problems.js";
import { checkGemms, hasExactSums, readNumbers } from "../gemm.js";
import { assertContents } from "../index.js";
import { range } from "../runtimes.js";
import { SHAPES, thinned } from "./support.js";

const BYTE_PAIRS = INPUT_PAIRS.filter((dtypes) => hasExactSums({ dtypes }));

export function integersSuite(describe, test) {
  describe("integers", () => {
    test("give a new f32 result, or an i32 one when asked", async (gpu) => {
      const [a, b] = [gpu.from([1, -2, 3, -128, 127, 0], "i8"), gpu.from([255, 10, 1], "u8")];
      for (const dtype of [undefined, "i32"]) {
        const product = gpu.gemm(a, b, { m: 2, n: 1, k: 3, dtype, alpha: 1, beta: 0 });
        assert.equal(product.dtype, dtype ?? "f32");
        await assertContents(product, [238, -31_370]);
      }
    });

    test("mix with each other and with floats", (gpu) => {
      const problems = INPUT_PAIRS.map((dtypes, place) =>
        withResult({ ...SHAPES.tiled, ...dealt(TRANSPOSES, place), beta: 0.5, dtypes }, dealt(["f32", "f16"], place)),
      );
      return checkGemms(gpu, thinned(gpu, 14, problems));
    });

    test("of 8 bits sum exactly in each transpose, with rows that are aligned and not", (gpu) => {
      const problems = [SHAPES.tiled, { m: 36, n: 40, k: 80 }].flatMap((shape, turn) =>
        TRANSPOSES.map((transposes, place) =>
          withResult({ ...shape, ...transposes, dtypes: dealt(BYTE_PAIRS, place + turn) }, "i32"),
        ),
      );
      return checkGemms(
        gpu,
        thinned(gpu, 8, problems.toReversed()).flatMap((problem) => [problem, ...extremesOf(problem)]),
      );
    });

    test("of 8 bits ignore the junk in a word that k ends in", (gpu) => {
      const problemAt = (k) => ({ m: 3, n: 5, k, gap: 20 - k, transposeB: true, dtypes: ["i8", "u8", "i32"] });
      const problems = [0, 1, 2, 3, 4, 5, 14, 15, 17].map(problemAt);
      return checkGemms(gpu, [...problems, ...problems.map((problem) => ({ ...problem, starts: [4, 8, 1] }))]);
    });

    test("of 8 bits never wrap on their way to a float result", async (gpu) => {
      // Each term is 2¹⁴, so these sums are exact in f32 too. The second is the longest that i32 holds.
      for (const [dtype, value, k] of thinned(gpu, 2, [
        ["u8", 128, 224 * 224 * 3],
        ["i8", -128, 131_071],
        ["i8", -128, 131_072],
      ])) {
        const a = gpu.from(new Array(k).fill(value), dtype);
        await assertContents(gpu.gemm(a, a, { m: 1, n: 1, k }), [2 ** 14 * k]);
      }
    });

    test("of 8 bits wrap in an i32 result", (gpu) => {
      const problems = [
        WRAPPING,
        { ...WRAPPING, k: 66_001, dtypes: ["i8", "u8", "i32"], constants: [-128, 255] },
        { ...WRAPPING, k: 131_075, dtypes: ["i8", "i8", "i32"], constants: [-128, -128] },
      ];
      return checkGemms(gpu, thinned(gpu, 3, problems));
    });

    test("of 8 bits become floats only once, when the sum is finished", async (gpu) => {
      // The first half of each sum is past 2²⁴ and odd, so f32 cannot hold it. The second half leaves only the 1.
      const half = 2049;
      const row = [1, ...range(half, () => 127), ...range(half, () => -127)];
      const column = [1, ...range(2 * half, () => 255)];
      for (const [m, n, dtype] of thinned(gpu, 2, [
        [5, 6, "f32"],
        [1, 17, "f16"],
      ])) {
        const [a, b] = [gpu.from(range(m, () => row).flat(), "i8"), gpu.from(range(n, () => column).flat(), "u8")];
        const product = gpu.gemm(a, b, { m, n, k: row.length, transposeB: true, dtype });
        assert.deepEqual(await readNumbers(product), new Array(m * n).fill(1));
      }
    });

    test("of 16 bits keep all their bits", async (gpu) => {
      const numbers = [-32_768, 32_767, 2049, -1, 255];
      await assertContents(gpu.gemm(gpu.from(numbers, "i16"), gpu.from([1], "i8"), { m: 5, n: 1, k: 1 }), numbers);
    });
  });
}
