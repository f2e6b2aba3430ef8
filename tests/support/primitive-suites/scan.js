import { assertContents } from "../index.js";
import { assertSame, resultOf, sample, scanOnHost } from "../primitives.js";
import { WORDS, countsFor, onHardware, segmentsOf, threadsOf } from "./support.js";

const RANGES = {
  Float32Array: [-Infinity, Infinity],
  Int32Array: [-(2 ** 31), 2 ** 31 - 1],
  Uint32Array: [0, 2 ** 32 - 1],
};

function expectedOf(data, op, exclusive) {
  if (op === "sum") return scanOnHost(data, exclusive);
  let extreme = RANGES[data.constructor.name][op === "min" ? 1 : 0];
  return data.map((element) => {
    const before = extreme;
    extreme = Math[op](extreme, element);
    return exclusive ? before : extreme;
  });
}

/** In place if the length is odd. What lies past a count must keep its bits. */
async function check(gpu, data, { op, exclusive, segment, count }) {
  const before = data.length % 2 ? data : data.toReversed();
  const [actual] = await resultOf(gpu, 3, (upload) => {
    const x = upload(data);
    const options = { op, exclusive, segment, count: count === undefined ? count : upload(Uint32Array.of(count)) };
    return [gpu.scan(x, { ...options, out: before === data ? x : upload(before) })];
  });
  const expected = before.slice();
  const parts = segment ? segmentsOf(data, segment) : [data.subarray(0, count)];
  parts.forEach((part, at) => expected.set(expectedOf(part, op, exclusive), at * (segment ?? 0)));
  assertSame(
    actual,
    expected,
    `${data.constructor.name} ${data.length} ${JSON.stringify({ op, exclusive, segment, count })}`,
  );
}

const OPS = ["sum", "min", "max"];
/** Under min or max, random data soon stops changing. A slope keeps it changing to the end. */
function sampleFor(op, dtype, length) {
  const data = sample(dtype, length, op === "sum" ? "whole" : "few");
  return op === "sum" ? data : data.map((it, at) => (it % 3) + 2 + (op === "min" ? length - at : at) / 2);
}

export function scanSuite(describe, test) {
  describe("scan", () => {
    test("finds running minima and maxima, around each boundary", async (gpu) => {
      const tile = 13 * threadsOf(gpu);
      for (const [at, length] of [
        1,
        tile - 1,
        tile,
        tile + 1,
        8193,
        4 * tile,
        ...onHardware(gpu, 2 ** 23 + 1),
      ].entries()) {
        for (const op of ["min", "max"]) {
          await check(gpu, sampleFor(op, WORDS[at % 3], length), { op, exclusive: at % 2 === 0 });
          await check(gpu, sample(WORDS[(at + 1) % 3], length), { op, exclusive: at % 2 === 1 });
        }
      }
    });

    test("lets a NaN win from its place on, and orders the two zeros", async (gpu) => {
      const x = gpu.from([0, -0, 0, -Infinity, NaN, 1]);
      await assertContents(gpu.scan(x, { op: "min" }), [0, -0, -0, -Infinity, NaN, NaN]);
      await assertContents(gpu.scan(x.view(1), { op: "max", exclusive: true }), [-Infinity, -0, 0, 0, NaN]);
    });

    test("scans each segment apart, whether those are shorter than a run, a tile or a block", async (gpu) => {
      const tile = 13 * threadsOf(gpu);
      const shapes = [1, 2, 12, 13, 14, 100, tile / 2, tile / 2 + 1, tile, tile + 1, 8193].map((segment) => [
        Math.max(3, Math.ceil((tile + 50) / segment)),
        segment,
      ]);
      for (const [at, [segments, segment]] of [
        ...shapes,
        ...onHardware(gpu, [8192, 1024], [5, 2 ** 20 + 1]),
      ].entries()) {
        for (const [place, op] of OPS.entries()) {
          const data = sample(WORDS[(at + place) % 3], segments * segment, op === "sum" ? "whole" : "random");
          await check(gpu, data, { op, segment, exclusive: (at + place) % 2 === 0 });
        }
      }
    });

    test("keeps a NaN within its segment", (gpu) =>
      assertContents(gpu.scan(gpu.from([1, NaN, 2, 3, Infinity, 1, 1, 1]), { segment: 2 }), [
        1,
        NaN,
        2,
        5,
        Infinity,
        Infinity,
        1,
        2,
      ]));

    test("takes as many elements as a count says", async (gpu) => {
      for (const [op, dtype, length] of [
        ["sum", "u32", 9001],
        ["sum", "f32", 300],
        ["max", "f32", 9000],
      ]) {
        const data = sampleFor(op, dtype, length);
        for (const count of countsFor(length, 13 * threadsOf(gpu))) await check(gpu, data, { op, count });
      }
    });

    test("leaves alone what lies past a count in a shifted view, and lets a new result be read whole", async (gpu) => {
      const [all, count] = [gpu.from([1, 2, 3, 4, 5]), gpu.from([2], "u32")];
      gpu.scan(all.view(0, 4), { out: all.view(1), count });
      await assertContents(all, [1, 1, 3, 4, 5]);
      assertSame((await gpu.scan(all, { count }).read()).subarray(0, 2), Float32Array.of(1, 2), "the new result");
    });
  });
}
