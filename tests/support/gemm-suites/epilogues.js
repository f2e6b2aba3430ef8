import { assert } from "chai";
import { DTYPES } from "../gemm-operands.js";
import { dealt, withResult } from "../gemm-problems.js";
import { checkGemms } from "../gemm.js";
import { assertContents, assertRejects } from "../index.js";
import { SHAPES, thinned } from "./support.js";

const INPUTS = [
  { dtypes: ["f32", "f32"] },
  { dtypes: ["i8", "u8"] },
  { dtypes: ["f16", "u8"], transposeB: true, quantized: { bits: 4, blockSize: 32, hasZeroPoints: true } },
];

/** Before its epilogue, the result is 1, 10, 2, 20. */
const outerProduct = (gpu, options) => gpu.gemm(gpu.from([1, 2]), gpu.from([1, 10]), { m: 2, n: 2, k: 1, ...options });

export function epiloguesSuite(describe, test) {
  describe("an epilogue", () => {
    test("runs after alpha and beta, and compiles nothing for new numbers", async (gpu) => {
      const bias = { array: gpu.from([-3, 1]) };
      const rectified = (least) => {
        const epilogue = "c = max(c + bias[column], least);";
        return outerProduct(gpu, { alpha: 2, beta: -1, c: gpu.from([1, 2, 0, 4]), epilogue, args: { bias, least } });
      };
      await assertContents(rectified(0), [0, 19, 1, 37]);
      const { pipelinesCompiled } = gpu.stats();
      await assertContents(rectified(20), [20, 20, 20, 37]);
      assert.equal(gpu.stats().pipelinesCompiled, pipelinesCompiled);
    });

    for (const [turn, [name, shape]] of Object.entries(SHAPES).entries()) {
      test(`runs once on each result of a ${name} product, and sees where that lies`, (gpu) => {
        const problems = [0, 1, 2, 3, 4, 5].map((place) => {
          const batch = dealt([[2, 3], 2, 1], place);
          const problem = {
            ...shape,
            ...dealt(INPUTS, place + turn),
            batch,
            gap: place,
            beta: 0.5,
            starts: [0, place, 2],
          };
          return withResult(problem, dealt(["f16", "f32"], place), dealt(Object.keys(DTYPES), place + 3 * turn));
        });
        return checkGemms(gpu, thinned(gpu, 6, problems));
      });
    }

    test("runs for k = 0", (gpu) => {
      const problems = INPUTS.map((inputs) => withResult({ ...inputs, m: 3, n: 5, k: 0, beta: 2 }, "f32", "f32"));
      return checkGemms(gpu, thinned(gpu, 3, problems));
    });

    test("comes before the rounding to f16", async (gpu) => {
      const options = { m: 2, n: 1, k: 1, dtype: "f16", epilogue: "c -= 100000;" };
      const halves = gpu.gemm(gpu.from([100_001, 100_002]), gpu.from([1]), options);
      await assertContents(halves.as("u16"), [0x3c00, 0x4000]);
    });

    test("has u32 places, takes every kind of plain argument, and may loop and return early", async (gpu) => {
      const epilogue = `let place: vec3u = vec3(row, column, batch);
        if (isOn && place.y == 0) { c += pair[place.x]; return; }
        var factor = 0.0;
        for (var turn = 0; turn < turns; turn++) { factor += f32(table[turn]); }
        c *= factor;`;
      const args = { isOn: true, pair: [0.5, 0.25], turns: { i32: 2 }, table: { array: gpu.from([1, 2, 4], "u32") } };
      await assertContents(outerProduct(gpu, { epilogue, args }), [1.5, 30, 2.25, 60]);
    });

    test("may use any name that the kernel around it does", async (gpu) => {
      const prelude = `fn min(x: f32) -> f32 { return -x; } fn main() -> f32 { return 100; } const p = 1000;
        struct Parameters { alpha: f32 }`;
      const args = { a: gpu.from([1, 2, 3, 4]), b: { array: gpu.from([0.5]) }, m: 1, n: 2, k: 3, alpha: 4 };
      const epilogue = "c = min(c) + main() + p + a + b[0] + m + n + k + Parameters(alpha).alpha;";
      await assertContents(outerProduct(gpu, { epilogue, prelude, args }), [1110.5, 1102.5, 1111.5, 1094.5]);
    });

    test("may read the product's own input, by element and in its prelude", async (gpu) => {
      const x = gpu.from([1, 2, 3, 4]);
      const epilogue = "if (row == column) { c += x; } else { c = first(); }";
      const options = { epilogue, prelude: "fn first() -> f32 { return all[0]; }", args: { x, all: { array: x } } };
      await assertContents(gpu.gemm(x, x, { m: 2, n: 2, k: 2, ...options }), [8, 1, 1, 26]);
    });

    test("takes a residual that lies beside the result in one buffer", async (gpu) => {
      const all = gpu.from([9, 100, 200, 300, 400, 0, 0, 0, 0, 9]);
      outerProduct(gpu, { c: all.view(5, 4), epilogue: "c += residual;", args: { residual: all.view(1, 4) } });
      await assertContents(all, [9, 100, 200, 300, 400, 101, 210, 302, 420, 9]);
    });

    test("in a graph reads what its arguments hold at each launch", async (gpu) => {
      const [x, residual] = [gpu.from([1, 2]), gpu.zeros("f32", 4)];
      const options = { m: 2, n: 2, k: 1, epilogue: "c += residual;", args: { residual } };
      const graph = gpu.capture(() => gpu.gemm(x, x, options));
      for (const added of [10, 20]) {
        residual.fill(added);
        graph.launch();
        await assertContents(graph.result, [1 + added, 2 + added, 2 + added, 4 + added]);
      }
      graph.dispose();
    });

    test("has its errors placed in the app's text, and the runtime works on", async (gpu) => {
      const cases = [
        [{ epilogue: "c += 1;\n c = absent;" }, 2, 6],
        [{ epilogue: "c = f();", prelude: "// One.\nfn f() -> f32 { return absent; }" }, 2, 24],
        [{ epilogue: "c += 2;\n\n  c = absent;", ...SHAPES.split }, 3, 7],
      ];
      const zeros = gpu.zeros("f32", SHAPES.split.m * SHAPES.split.k);
      for (const [options, line, column] of cases) {
        const product = gpu.gemm(zeros, zeros, { m: 2, n: 2, k: 1, ...options });
        const [found] = (await assertRejects(product.read(), "compile")).diagnostics;
        assert.include(found, { line, column }, found.message);
        assert.equal(found.message.startsWith("prelude: "), "prelude" in options, found.message);
      }
      await assertRejects(outerProduct(gpu, { epilogue: "c = row;" }).read(), "compile");
      await assertContents(outerProduct(gpu), [1, 10, 2, 20]);
    });

    test("passes on a failure in an argument", async (gpu) => {
      const residual = gpu.zeros("f32", 4);
      gpu.elementwise("residual = nowhere;", { residual });
      await assertRejects(outerProduct(gpu, { epilogue: "c += residual;", args: { residual } }).read(), "compile");
    });
  });
}
