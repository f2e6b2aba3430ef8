import { assert } from "chai";
import { assertContents } from "../index.js";
import { ARRAYS, OPS, assertSame, reduceOnHost, resultOf, sample } from "../primitives.js";
import { SMALL_DTYPES, WORDS, countsFor, onHardware, segmentsOf, wholeNumbers } from "./support.js";

const IDENTITIES = {
  f32: { min: Infinity, max: -Infinity },
  i32: { min: 2 ** 31 - 1, max: -(2 ** 31) },
  u32: { min: 2 ** 32 - 1, max: 0 },
};

const resultsOf = (data, op, results) => (op.startsWith("arg") ? Uint32Array : data.constructor).from(results);

function identityOf(dtype, op) {
  if (op.startsWith("arg")) return 0xffffffff;
  return op === "sum" ? 0 : IDENTITIES[dtype][op];
}

async function checkInner(gpu, dtype, op, [outer, segment, inner], map) {
  const data = sample(dtype, outer * segment * inner, op === "sum" ? "whole" : "special");
  const [actual] = await resultOf(gpu, 3, (upload) => [gpu.reduce(upload(data), op, { segment, inner, map })]);
  const columnOf = (block, column) =>
    data.constructor.from({ length: segment }, (_, row) => block[row * inner + column]);
  const expected = segmentsOf(data, segment * inner).flatMap((block) =>
    Array.from({ length: inner }, (_, column) => reduceOnHost(columnOf(block, column), op)),
  );
  assertSame(actual, resultsOf(data, op, expected), `${op} of ${dtype} ${[outer, segment, inner]}`);
}

export function reduceSuite(describe, test) {
  describe("reduce", () => {
    test("makes a dot product of views with a map", async (gpu) => {
      for (const length of [1, 300, 8193, ...onHardware(gpu, 2 ** 22 + 1)]) {
        const [a, b] = [sample("i32", length), sample("i32", length + 1).subarray(1)];
        const [actual] = await resultOf(gpu, 5, (upload) => [
          gpu.reduce(upload(a), "sum", { map: "x * y", args: { y: upload(b) } }),
        ]);
        assert.deepEqual([...actual], [a.reduce((sum, it, at) => (sum + Math.imul(it, b[at])) | 0, 0)]);
      }
    });

    test("picks among what the map gives, where i counts through all segments", async (gpu) => {
      for (const segment of [3, 9000]) {
        const data = sample("f32", 2 * segment, "whole");
        const mapped = data.map((it, at) => it * it - (at % 7));
        for (const op of OPS) {
          const actual = await gpu.reduce(gpu.from(data), op, { segment, map: "x * x - f32(i % 7)" }).read();
          const expected = segmentsOf(mapped, segment).map((it) => reduceOnHost(it, op));
          assertSame(actual, resultsOf(data, op, expected), op);
        }
      }
    });

    test("evaluates a map once for each element", async (gpu) => {
      for (const length of [5, 9001]) {
        const calls = gpu.zeros("u32", length);
        const [map, args] = ["atomicAdd(&calls[i], 1u)", { calls: { atomic: calls } }];
        await assertContents(gpu.reduce(gpu.zeros("u32", length), "max", { map, args }), [0]);
        await assertContents(calls, Array(length).fill(1));
      }
    });

    test("widens small dtypes", async (gpu) => {
      for (const dtype of SMALL_DTYPES) {
        const numbers = wholeNumbers(dtype, 9003);
        const wide = ARRAYS[`${dtype[0]}32`].from(numbers.slice(4));
        for (const [op, segment] of [["sum"], ["min"], ["argmax"], ["max", 1]]) {
          const actual = await gpu.reduce(gpu.from(numbers, dtype).view(4), op, { segment }).read();
          const expected = segmentsOf(wide, segment ?? wide.length).map((it) => reduceOnHost(it, op));
          assertSame(actual, resultsOf(wide, op, expected), `${op} of ${dtype}`);
        }
      }
    });

    test("reduces along a middle dimension", async (gpu) => {
      const shapes = [
        [1, 1, 5],
        [3, 7, 2],
        [2, 129, 33],
        [1, 257, 70],
        [2, 4100, 3],
        [40, 16, 16],
        ...onHardware(gpu, [2, 4099, 513]),
      ];
      for (const [at, shape] of shapes.entries()) {
        for (const op of OPS) await checkInner(gpu, WORDS[at % 3], op, shape);
        await checkInner(gpu, "f32", OPS[at % 5], shape, "x");
      }
      await assertContents(gpu.reduce(gpu.from([1, 2, 30, 40]), "sum", { inner: 2 }), [31, 42]);
      await assertContents(gpu.reduce(gpu.empty("f32", 0), "sum", { inner: 2 }), [0, 0]);
    });

    test("writes into a view that it is given", async (gpu) => {
      const all = gpu.from([9, 9, 9, 9], "u32");
      const out = all.view(1, 2);
      assert.strictEqual(gpu.reduce(gpu.from([1, 5, 7, 2]), "argmax", { segment: 2, out }), out);
      gpu.reduce(gpu.empty("u8", 0), "sum", { out: all.view(3) });
      await assertContents(all, [9, 1, 0, 0]);
    });

    test("takes as many elements as a count says, and gives the identity for none", async (gpu) => {
      for (const [at, length] of [300, 9000, 0].entries()) {
        for (const op of OPS) {
          const [dtype, map] = [WORDS[(at + op.length) % 3], at === 0 ? "x" : undefined];
          const data = sample(dtype, length, op === "sum" ? "whole" : "special");
          for (const count of countsFor(length, 4096)) {
            const [actual] = await resultOf(gpu, length ? 1 : undefined, (upload) => [
              gpu.reduce(upload(data), op, { map, count: upload(Uint32Array.of(count)) }),
            ]);
            const expected = count && length ? reduceOnHost(data.subarray(0, count), op) : identityOf(dtype, op);
            assertSame(actual, resultsOf(data, op, [expected]), `${op} of ${count} in ${length} ${dtype}`);
          }
        }
      }
    });

    test("finds an element that equals the identity, before the parts that a count leaves empty", async (gpu) => {
      const x = gpu.from(new Float32Array(20_000).fill(Infinity));
      await assertContents(gpu.reduce(x, "argmin", { count: gpu.from([3], "u32") }), [0]);
    });
  });
}
