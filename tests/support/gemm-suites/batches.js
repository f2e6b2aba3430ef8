import { assert } from "chai";
import { checkGemms } from "../gemm.js";
import { assertContents } from "../index.js";
import { SHAPES, thinned } from "./support.js";

export function batchesSuite(describe, test) {
  describe("two batch axes", () => {
    test("are dense unless strides are given, with the inner one running faster", async (gpu) => {
      const [a, b] = [gpu.from([1, 2, 3, 4, 5, 6]), gpu.from([1, 10, 100, 1000, 10_000, 100_000])];
      const multiply = (strides) => gpu.gemm(a, b, { m: 1, n: 1, k: 1, batch: [2, 3], ...strides });
      await assertContents(multiply(), [1, 20, 300, 4000, 50_000, 600_000]);
      await assertContents(multiply({ strideA: [1, 0], strideB: [0, 1] }), [1, 10, 100, 2, 20, 200]);
      await assertContents(multiply({ strideB: [0, 0], strideC: [1, 2] }), [1, 4, 2, 5, 3, 6]);
    });

    test("give an empty result where either is 0", (gpu) => {
      const none = gpu.empty("f32", 0);
      const lengthFor = (batch) => gpu.gemm(none, none, { m: 2, n: 3, k: 4, batch }).length;
      assert.deepEqual([lengthFor([0, 3]), lengthFor([3, 0])], [0, 0]);
    });

    test("match the reference with gaps and broadcasts, and leave the gaps in c alone", (gpu) => {
      const problems = Object.values(SHAPES).flatMap((shape) => [
        { ...shape, batch: [2, 3], gap: 2, beta: 0.5 },
        { ...shape, batch: [3, 2], isDense: true, isEmpty: true, transposeB: true, dtypes: ["i8", "i8", "i32"] },
        {
          ...shape,
          batch: [3, 2],
          layouts: { a: { stride: [0, shape.m * shape.k] }, b: { stride: [shape.k * shape.n, 0] } },
        },
        { ...shape, batch: [2, 3], isDense: true, transposeA: true, dtypes: ["f16", "f16", "f16"] },
      ]);
      return checkGemms(gpu, thinned(gpu, 8, problems));
    });

    test("are right where only an outer stride is not a multiple of four", (gpu) => {
      const layouts = { a: { stride: [193, 96] }, b: { stride: [386, 192] }, c: { stride: [257, 128] } };
      const problems = ["f16", "f32", "u8"].map((dtype) => ({
        ...{ m: 8, n: 16, k: 12, batch: [2, 2], layouts },
        dtypes: [dtype, dtype, dtype === "u8" ? "i32" : dtype],
      }));
      return checkGemms(gpu, thinned(gpu, 3, problems));
    });

    test("take the heads of attention where they lie, side by side in each row", (gpu) => {
      const problems = [
        { heads: 3, headSize: 8, dtype: "f32" },
        // Here two heads share a word of the result.
        { heads: 3, headSize: 5, dtype: "f16" },
      ].flatMap(({ heads, headSize, dtype }) => {
        const [rows, hidden] = [7, heads * headSize];
        const sideBySide = { leading: hidden, stride: [rows * hidden, headSize] };
        const common = { m: rows, batch: [2, heads], dtypes: [dtype, dtype, dtype] };
        return [
          { ...common, n: rows, k: headSize, transposeB: true, layouts: { a: sideBySide, b: sideBySide } },
          { ...common, n: headSize, k: rows, layouts: { b: sideBySide, c: sideBySide } },
        ];
      });
      return checkGemms(gpu, thinned(gpu, 3, problems));
    });

    test("give a new result of attention no more elements than its heads have", async (gpu) => {
      const options = { m: 2, n: 1, k: 1, batch: [2, 2], ldc: 2, strideC: [4, 1], strideB: [0, 0] };
      const product = gpu.gemm(gpu.from([1, 2, 3, 4, 5, 6, 7, 8]), gpu.from([1]), options);
      await assertContents(product, [1, 3, 2, 4, 5, 7, 6, 8]);
    });
  });
}
