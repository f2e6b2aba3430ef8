import { assertContents } from "../index.js";
import { assertSame, floatsOfBits, resultOf, sample, wordsOf } from "../primitives.js";
import { range } from "../runtimes.js";
import { SMALL_DTYPES, WORDS, countsFor, onHardware, wholeNumbers } from "./support.js";

/** NumPy's: those of `linspace`, rounded to the dtype of float elements. */
function edgesOf(data, bins, [low, high]) {
  const edges = [...range(bins, (bin) => bin * ((high - low) / bins) + low), high];
  return data instanceof Float32Array ? edges.map(Math.fround) : edges;
}

/** Gives each element's bin, or -1. */
function binsOf(data, { bins, range: limits }) {
  if (!limits) return Array.from(data, (it) => (Number.isInteger(it) && it >= 0 && it < bins ? Math.abs(it) : -1));
  const edges = edgesOf(data, bins, limits);
  const last = edges.pop();
  return Array.from(data, (it) => (Number.isFinite(it) && it <= last ? edges.findLastIndex((edge) => edge <= it) : -1));
}

/** An f32 is a whole multiple of 2⁻¹⁴⁹, so BigInt adds those exactly. This rounds the sum to 24 bits, ties to even. */
function exactSum(floats) {
  const infinite = floats.filter((it) => !Number.isFinite(it));
  if (infinite.length) return infinite.reduce((a, b) => a + b);
  const sum = floats.reduce((total, it) => total + BigInt(it * 2 ** 149), 0n);
  const size = sum < 0n ? -sum : sum;
  const unit = 1n << BigInt(Math.max(size.toString(2).length - 24, 0));
  const [whole, twiceRest] = [size / unit, 2n * (size % unit)];
  const rounded = whole + BigInt(twiceRest > unit || (twiceRest === unit && whole % 2n === 1n));
  return Math.fround((sum < 0n ? -1 : 1) * Number(rounded * unit) * 2 ** -149);
}

async function check(gpu, data, { weights, count, ...options }) {
  const [actual] = await resultOf(gpu, data.length ? 1 : undefined, (upload) => {
    const buffers = {
      weights: weights && upload(weights),
      count: count === undefined ? count : upload(Uint32Array.of(count)),
    };
    return [gpu.histogram(upload(data), { ...options, ...buffers })];
  });
  const members = range(options.bins, () => []);
  binsOf(data.subarray(0, count), options).forEach((bin, at) => members[bin]?.push(weights ? weights[at] : 1));
  const sumOf = weights instanceof Float32Array ? exactSum : (terms) => terms.reduce((a, b) => (a + b) | 0, 0);
  const what = `${count ?? "all"} of ${data.length} in a ${data.constructor.name}, ${JSON.stringify(options)}`;
  assertSame(actual, (weights?.constructor ?? Uint32Array).from(members, sumOf), what);
}

export function histogramSuite(describe, test) {
  describe("histogram", () => {
    test("gives what NumPy 2.4 does at the edges", async (gpu) => {
      const tenths = range(11, (at) => at / 10);
      const limits = { bins: 10, range: [0, 1] };
      await assertContents(gpu.histogram(gpu.from([...tenths, -0, NaN, 1.1]), limits), [2, 1, 1, 1, 1, 1, 1, 1, 1, 2]);
      await assertContents(gpu.histogram(gpu.from(tenths, "f16"), limits), [1, 1, 1, 1, 1, 1, 1, 1, 1, 2]);
      await assertContents(gpu.histogram(gpu.from(range(11), "i32"), { bins: 4, range: [0.5, 10] }), [2, 3, 2, 3]);
    });

    test("puts the floats at each edge and on either side of it where they belong", async (gpu) => {
      const ranges = [
        [0, 1],
        [-3.3, 7.1],
        [1e6, 1e6 + 1],
        [-1e-40, 3e-41],
        [-3e38, 3e38],
        [-1e300, 1e300],
        [1e39, 2e39],
      ];
      for (const [at, limits] of ranges.entries()) {
        const bins = [256, 1000, 7][at % 3];
        const edges = wordsOf(Float32Array.from(edgesOf([], bins, limits)));
        await check(gpu, floatsOfBits([...edges].flatMap((bits) => [bits - 1, bits, bits + 1])), {
          bins,
          range: limits,
        });
        await check(gpu, sample("f32", 500, "special"), { bins, range: limits });
      }
    });

    test("agrees with the edges for seeded ranges, from one float away to well inside a bin", async (gpu) => {
      const units = Array.from(sample("u32", 120), (bits) => bits / 2 ** 32);
      for (let at = 0; at < units.length; at += 4) {
        const [size, width, side, binCount] = units.slice(at);
        const low = (side - 0.5) * 10 ** (60 * size - 30);
        const limits = [low, low + Math.abs(low) * 10 ** (8 * width - 6)];
        const bins = Math.ceil(2 ** (7 * binCount));
        const edges = [...wordsOf(Float32Array.from(edgesOf([], bins, limits)))];
        const steps = [0, 1, 5, 9, 17, 33, 70, 4000].flatMap((step) => [-step, step]);
        const data = floatsOfBits(edges.flatMap((bits) => steps.map((step) => bits + step)));
        await check(gpu, data, { bins, range: limits });
      }
    });

    test("bins integers exactly, also past what an f32 holds", async (gpu) => {
      for (const limits of [
        [2 ** 31 - 40, 2 ** 31 + 9],
        [-20.5, 11],
        [-(2 ** 40), 2 ** 41],
        [0.25, 0.75],
        [-9, -1],
      ]) {
        const near = [0, 2 ** 31].flatMap((centre) => range(100, (at) => centre + at - 50));
        for (const Integers of [Int32Array, Uint32Array])
          await check(gpu, Integers.from(near), { bins: 7, range: limits });
      }
    });

    test("takes an integer as its own bin where there is no range", async (gpu) => {
      await check(gpu, Float32Array.of(0, -0, 1, 1.5, -1, 1e-45, 4, 5, NaN, Infinity, 2 ** 32, 0.5), { bins: 5 });
      for (const [at, length] of [0, 1, 2047, 2049, 8193, ...onHardware(gpu, 2 ** 22 + 1)].entries()) {
        await check(gpu, sample(WORDS[at % 3], length, "few"), { bins: 2 });
        for (const bins of [256, 4096, 4097])
          await check(
            gpu,
            sample("i32", length).map((it) => it % 5000),
            { bins },
          );
      }
    });

    test("takes small dtypes", async (gpu) => {
      for (const dtype of SMALL_DTYPES) {
        const numbers = wholeNumbers(dtype, 1003);
        const expected = range(256, (bin) => numbers.slice(4).filter((it) => it === bin).length);
        for (const limits of [undefined, [0, 256]]) {
          await assertContents(gpu.histogram(gpu.from(numbers, dtype).view(4), { bins: 256, range: limits }), expected);
        }
      }
    });

    test("adds integer weights, which wrap", async (gpu) => {
      for (const [dtype, bins] of [
        ["i32", 3],
        ["u32", 5000],
      ]) {
        await check(gpu, sample("i32", 9000, "few"), { bins, weights: sample(dtype, 9000) });
      }
    });

    test("adds float weights exactly, and rounds once", async (gpu) => {
      for (const length of [9000, ...onHardware(gpu, 2 ** 19)]) {
        const anyFinite = floatsOfBits(sample("u32", length).map((bits) => bits & 0xbfffffff));
        for (const bins of [1, 372, 373]) {
          const data = sample("u32", length + 1)
            .subarray(1)
            .map((it) => it % bins);
          for (const weights of [sample("f32", length), anyFinite]) await check(gpu, data, { bins, weights });
        }
      }
    });

    test("rounds ties to even, overflows, and keeps infinities and NaNs to their bins", async (gpu) => {
      const [most, least] = floatsOfBits([0x7f7fffff, 1]);
      const bins = [
        [2 ** 24, 1],
        [2 ** 24, 3],
        [2 ** 24, 1, least],
        [-(2 ** 24), -1, -least],
        [1e30, 1, -1e30],
        [least, -3 * least],
        [most, most],
        [most, most, -most],
        [-most, -most],
        [Infinity, 1],
        [-Infinity],
        [Infinity, -Infinity],
        [NaN],
        [5, -5],
        [],
      ];
      const data = Uint32Array.from(bins.flatMap((terms, bin) => terms.map(() => bin)));
      for (const count of [bins.length, 400])
        await check(gpu, data, { bins: count, weights: Float32Array.from(bins.flat()) });
    });

    test("takes as many elements as a count says", async (gpu) => {
      for (const count of countsFor(9000, 2048))
        await check(gpu, sample("f32", 9000), { bins: 9, range: [-4, 4], count });
    });
  });
}
