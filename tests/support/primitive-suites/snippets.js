import { assert } from "chai";
import { assertContents, assertRejects } from "../index.js";
import { assertSame, resultOf, sample } from "../primitives.js";
import { range } from "../runtimes.js";
import { SMALL_DTYPES, asFloats, countsFor, onHardware, segmentsOf, threadsOf, wholeNumbers } from "./support.js";

const isClose = (a, b) => Math.abs(a - b) <= 1e-5 * (1 + Math.abs(b));
const sumOf = (numbers) => numbers.reduce((sum, number) => sum + number, 0);

export function snippetsSuite(describe, test) {
  describe("snippets", () => {
    test("make a softmax of each row", async (gpu) => {
      const [data, segment] = [sample("f32", 7 * 300, "whole"), 300];
      const [x, n] = [gpu.from(data), { u32: segment }];
      const most = { array: gpu.reduce(x, "max", { segment }) };
      const sums = { array: gpu.reduce(x, "sum", { segment, map: "exp(x - most[i / n])", args: { most, n } }) };
      gpu.elementwise("x = exp(x - most[i / n]) / sums[i / n];", { x, most, sums, n });
      const softmax = (row) => row.map((it) => Math.exp(it) / sumOf(row.map(Math.exp)));
      assertSame(await x.read(), Float32Array.from(segmentsOf([...data], segment).flatMap(softmax)), "x", isClose);
    });

    test("make a layer norm", async (gpu) => {
      const [data, segment, gains] = [sample("f32", 5 * 64, "whole"), 64, range(64)];
      const [x, prelude] = [gpu.from(data), "const N = 64u;"];
      const means = { array: gpu.reduce(x, "sum", { segment, map: "x / 64" }) };
      const map = "(x - means[i / N]) * (x - means[i / N]) / 64";
      const variances = { array: gpu.reduce(x, "sum", { segment, map, prelude, args: { means } }) };
      const args = { x, means, variances, gains: { array: gpu.from(gains) } };
      gpu.elementwise("x = (x - means[i / N]) * inverseSqrt(variances[i / N]) * gains[i % N];", args, { prelude });
      const normalized = segmentsOf([...data], segment).flatMap((row) => {
        const centred = row.map((it) => it - sumOf(row) / segment);
        return centred.map((it, at) => (it / Math.sqrt(sumOf(centred.map((d) => d * d)) / segment)) * gains[at]);
      });
      assertSame(await x.read(), Float32Array.from(normalized), "x", isClose);
    });

    test("gather from an array and scatter into one, also where those are views", async (gpu) => {
      const [table, at] = [gpu.from([9, 10, 20, 30, 9], "i32").view(1, 3), gpu.from([2, 0, 2, 1], "u32")];
      const [y, all] = [gpu.empty("i32", 4), gpu.from([7, 7, 7, 7, 7], "u32")];
      gpu.elementwise("y = table[at] + i32(arrayLength(&table));", { y, at, table: { array: table } });
      gpu.elementwise("to[at] = i;", { at: at.view(1), to: { array: all.view(1, 3) } });
      await assertContents(y, [33, 13, 33, 23]);
      await assertContents(all, [7, 0, 2, 1, 7]);
    });

    test("may take one buffer both by element and whole, while they only read it", async (gpu) => {
      const [x, y] = [gpu.from([1, 2, 4]), gpu.empty("f32", 3)];
      gpu.elementwise("y = x - all[arrayLength(&all) - 1];", { x, y, all: { array: x } });
      await assertContents(y, [-3, -2, 0]);
    });

    test("add with atomics, with a length of their own", async (gpu) => {
      const [sums, least] = [gpu.zeros("u32", 3), gpu.zeros("i32", 1)];
      const args = { sums: { atomic: sums }, least: { atomic: least } };
      gpu.elementwise("atomicAdd(&sums[i % 3], 2u); atomicMin(&least[0], 5 - i32(i));", args, { length: 1000 });
      await assertContents(sums, [668, 666, 666]);
      await assertContents(least, [-994]);
    });

    test("take vectors of each width and type", async (gpu) => {
      const y = gpu.empty("f32", 4);
      const args = { on: true, a: [1, 2, 3], b: { i32: [-4, 5] }, y, c: { u32: Uint32Array.of(6, 7, 8, 9) }, d: 0.5 };
      gpu.elementwise("if (on) { y = dot(a, vec3(1, 10, 100)) + f32(b[i % 2]) + 1000 * f32(c[i]) + d; }", args);
      await assertContents(y, [6317.5, 7326.5, 8317.5, 9326.5]);
    });

    test("may read and assign their arguments in the prelude", async (gpu) => {
      const prelude = `\ufeffstruct Pair { a: f32, b: f32 }\r\nalias Number = f32; const TWO = 2;\r\n
        fn store(pair: Pair) { y = (pair.a + pair.b) * by * TWO; } // The end.`;
      const y = gpu.zeros("f32", 2);
      gpu.elementwise("store(Pair(x, Number(i)));", { x: gpu.from([1, 2]), y, by: 10 }, { prelude });
      await assertContents(y, [20, 60]);
    });

    test("may assign through a chain of the prelude's functions, beside one that is never called", async (gpu) => {
      const prelude = "fn outer() { inner(); inner(); } fn inner() { x *= 3; } fn uncalled() { y = 0; }";
      const [x, y] = [gpu.from([1, 2]), gpu.from([5, 6])];
      gpu.elementwise("outer();", { x, y }, { prelude });
      await assertContents(x, [9, 18]);
      await assertContents(y, [5, 6]);
    });

    test("may use any name that the kernel around them does", async (gpu) => {
      const prelude = `fn min(a: f32) -> f32 { return -a; } fn main() -> f32 { return 100; } const p = 3;
        struct Parameters { select: f32 } fn sluice_snippet() -> f32 { return Parameters(1000).select; }`;
      const args = {
        out: 10,
        local: gpu.from([1, 2]),
        bitcast: { array: gpu.from([0.5]) },
        bool: 0.125,
        argument0: 0.125,
      };
      const terms = "min(x) + main() + p + sluice_snippet() + out + local + bitcast[0] + bool + argument0";
      const x = gpu.from([4, 8]);
      await assertContents(gpu.reduce(x, "sum", { map: terms, prelude, args }), [2218.5]);
      await assertContents(gpu.compact(x, `${terms} > 1110`, { prelude, args }).count, [1]);
      gpu.elementwise(`x = ${terms};`, { x, ...args }, { prelude });
      await assertContents(x, [1110.75, 1107.75]);
    });

    test("have their errors placed in the text that has them", async (gpu) => {
      const [sound, faulty] = ["fn f() -> f32 { return 1; }", "// One.\nfn f() -> f32 { return absent; }"];
      const applied = (text, prelude) => {
        const x = gpu.from([1, 2]);
        gpu.elementwise(text, { x }, { prelude });
        return x;
      };
      const cases = [
        [() => applied("x = 1;\r\nx = f();\r", faulty), 2, 24, true],
        [() => applied("x = f();\r// Two.\u2028 x = absent;", sound), 3, 6, false],
        [() => applied("x = f();\n x = absent;", sound), 2, 6, false],
        [() => gpu.reduce(gpu.from([1]), "sum", { map: "f()", prelude: faulty }), 2, 24, true],
        [() => gpu.reduce(gpu.from([1]), "max", { map: "x +\n  absent" }), 2, 3, false],
        [() => gpu.compact(gpu.from([1]), "x > out", { prelude: sound }).count, 1, 5, false],
      ];
      for (const [call, line, column, isInPrelude] of cases) {
        const [found] = (await assertRejects(call().read(), "compile")).diagnostics;
        assert.include(found, { line, column }, found.message);
        assert.equal(found.message.startsWith("prelude: "), isInPrelude, found.message);
      }
    });
  });

  describe("elementwise with a count", () => {
    test("changes just the leading elements, of any dtype", async (gpu) => {
      for (const dtype of ["u32", ...SMALL_DTYPES]) {
        const numbers = wholeNumbers(dtype, 1030);
        for (const count of [2, ...countsFor(1030, 4 * threadsOf(gpu))]) {
          const x = gpu.from(numbers, dtype);
          gpu.elementwise("x += 1;", { x }, { count: gpu.from([count], "u32") });
          await assertContents(
            asFloats(gpu, x),
            numbers.map((number, at) => number + (at < count)),
          );
        }
      }
    });

    test("gives a workgroup several spans of a long view", async (gpu) => {
      for (const length of [4096 * 4 * threadsOf(gpu) + 3000, ...onHardware(gpu, 2 ** 24)]) {
        const [y] = await resultOf(gpu, 1, (upload) => {
          const y = upload(new Uint32Array(length));
          gpu.elementwise("y = i + 1;", { y }, { count: upload(Uint32Array.of(length - 5)) });
          return [y];
        });
        assertSame(
          y,
          new Uint32Array(length).map((_, at) => (at < length - 5 ? at + 1 : 0)),
          "y",
        );
      }
    });
  });
}
