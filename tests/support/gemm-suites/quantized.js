import { assert } from "chai";
import { INPUT_TYPES, QUANTIZATIONS, dealt, withResult } from "../gemm-problems.js";
import { checkGemm, checkGemms } from "../gemm.js";
import { assertContents } from "../index.js";
import { range } from "../runtimes.js";
import { SHAPES, thinned } from "./support.js";

const WEIGHTS = { transposeB: true, dtypes: ["f32", "u8", "f32"] };
const WITH_ZERO_POINTS = { ...WEIGHTS, quantized: { bits: 4, blockSize: 16, hasZeroPoints: true } };

export function quantizedSuite(describe, test) {
  describe("quantized weights", () => {
    test("keep subnormal scales, and leave padding out however large its scale", async (gpu) => {
      const b = gpu.from([0x99, 0x09, ...range(6, () => 0)], "u8");
      for (const [m, scale, dtype] of thinned(gpu, 3, [
        [9, 2 ** 126, "f32"],
        [1, 2 ** 126, "f32"],
        [9, 2 ** -24, "f16"],
        [1, 2 ** -24, "f16"],
      ])) {
        const quantized = { bits: 4, blockSize: 16, scales: gpu.from([scale], dtype) };
        const c = gpu.gemm(gpu.from(range(3 * m, () => 1)), b, { m, n: 1, k: 3, transposeB: true, quantized });
        await assertContents(
          c,
          range(m, () => 3 * scale),
        );
      }
    });

    test("have the low nibble first, and a zero of 8 unless one is given", async (gpu) => {
      const b = gpu.from([0xf1, 0x79, ...range(6, () => 0x33), 0x80, 0x7a, ...range(6, () => 0x33)], "u8");
      const quantized = { bits: 4, blockSize: 16, scales: gpu.from([1, 0.5]) };
      const multiply = (more) =>
        gpu.gemm(gpu.from([1, 10, 100]), b, {
          m: 1,
          n: 2,
          k: 3,
          transposeB: true,
          quantized: { ...quantized, ...more },
        });
      await assertContents(multiply(), [-7 + 70 + 100, (-8 + 0 + 200) / 2]);
      await assertContents(multiply({ zeroPoints: gpu.from([0xe1, 0xe0], "u8") }), [
        0 + 140 + 800,
        (0 + 80 + 1000) / 2,
      ]);
    });

    for (const [rows, m] of Object.entries({ "one row": 1, "a few rows": 3, "many rows": 37 })) {
      test(`match the reference for ${rows}, in each format`, (gpu) => {
        const problems = QUANTIZATIONS.flatMap((quantized) =>
          [384, 403].map((k) => ({ ...WEIGHTS, m, n: m > 8 ? 43 : 21, k, quantized })),
        );
        return checkGemms(gpu, thinned(gpu, 18, problems));
      });
    }

    test("ignore the padding of a block that k ends in, and of an odd number of zero points", (gpu) =>
      checkGemms(
        gpu,
        [0, 1, 7, 9, 15, 17, 33, 47, 65].map((k) => ({ ...WITH_ZERO_POINTS, m: 2, n: 5, k, gap: 2 })),
      ));

    test("take an a of each dtype, also transposed", (gpu) => {
      const problems = INPUT_TYPES.toReversed().flatMap((aType, place) =>
        [SHAPES.tiled, SHAPES.vector].map((shape, turn) => {
          const [transposeA, quantized] = [(place + turn) % 2 === 0, dealt(QUANTIZATIONS, 2 * place + turn + 1)];
          const problem = { ...shape, transposeA, transposeB: true, beta: -1, dtypes: [aType, "u8"], quantized };
          return withResult(problem, dealt(["f32", "f16", "f32"], place));
        }),
      );
      return checkGemms(gpu, thinned(gpu, 10, problems));
    });

    test("serve every product of a batch, and may be views", (gpu) => {
      const problems = Object.values(SHAPES).flatMap((shape) => [
        { ...WITH_ZERO_POINTS, ...shape, batch: 3, gap: 1, starts: [3, 4, 5] },
        { ...WITH_ZERO_POINTS, ...shape, batch: [2, 2], isDense: true, starts: [68, 260, 12] },
      ]);
      return checkGemms(gpu, thinned(gpu, 6, problems));
    });

    test("may lie in one buffer with their scales, their zero points and the result", async (gpu) => {
      const all = gpu.zeros("u8", 40);
      const [b, zeroPoints] = [all.view(4, 16), all.view(20, 2)];
      const [scales, c] = [all.as("f32").view(6, 2), all.as("f32").view(8, 2)];
      b.write([0x53, ...range(7), 0x97, ...range(7)]);
      all.view(20, 4).write([1, 2, 0, 0]);
      scales.write([1, 2]);
      const quantized = { bits: 4, blockSize: 16, scales, zeroPoints };
      await assertContents(
        gpu.gemm(gpu.from([1, 10]), b, { m: 1, n: 2, k: 2, transposeB: true, quantized, c }),
        [42, 150],
      );
    });

    test("take a strideB of 0", async (gpu) => {
      const [a, b] = [gpu.from([1, 2]), gpu.from([131, ...range(15)], "u8")];
      const options = {
        m: 1,
        n: 1,
        k: 1,
        transposeB: true,
        quantized: { bits: 8, blockSize: 16, scales: gpu.from([2]) },
      };
      await assertContents(gpu.gemm(a, b, { ...options, batch: 2, strideB: 0 }), [6, 12]);
      await assertContents(gpu.gemm(a, b, { ...options, batch: [2, 1], strideB: [0, 0] }), [6, 12]);
    });

    test("compile nothing for a new m, n or k", async (gpu) => {
      await checkGemm(gpu, { ...WITH_ZERO_POINTS, ...SHAPES.tiled });
      const { pipelinesCompiled } = gpu.stats();
      await checkGemm(gpu, { ...WITH_ZERO_POINTS, m: 41, n: 35, k: 107 });
      assert.equal(gpu.stats().pipelinesCompiled, pipelinesCompiled);
    });
  });
}
