import { assertSame, orderOnHost, resultOf, sample, wordsOf } from "../primitives.js";
import { WORDS, onHardware, segmentsOf, threadsOf } from "./support.js";

const PATTERNS = ["special", "few", "random", "sorted", "reversed", "equal"];

async function check(gpu, data, k, { segment, smallest = false } = {}) {
  const [values, indices] = await resultOf(gpu, data.length ? 1 : undefined, (upload) => {
    const { values, indices } = gpu.topK(upload(data), k, { segment, smallest });
    return [values, indices];
  });
  const parts = data.length ? segmentsOf(data, segment ?? data.length) : [];
  const orders = parts.map((part) => [...orderOnHost(part, { descending: !smallest }).subarray(0, k)]);
  const bits = orders.flatMap((order, at) => order.map((place) => wordsOf(parts[at])[place]));
  const what = `${k} of ${data.length} in a ${data.constructor.name}, ${JSON.stringify({ segment, smallest })}`;
  assertSame(indices, Uint32Array.from(orders.flat()), `${what}: indices`);
  assertSame(wordsOf(values), Uint32Array.from(bits), `${what}: values`);
}

export function topKSuite(describe, test) {
  describe("topK", () => {
    test("gives the first k of a stable sort, around each boundary", async (gpu) => {
      // Up to a k of 16, a tile is half as long.
      const [tile, mostSelected] = [4096, threadsOf(gpu) / 4];
      for (const [at, length] of [127, 128, 2047, 2049, tile - 1, tile, tile + 1, 3 * tile + 9].entries()) {
        for (const [place, k] of [1, 10, mostSelected, mostSelected + 1].entries()) {
          const data = sample(WORDS[(at + place) % 3], length, PATTERNS[(at + 2 * place) % 6]);
          await check(gpu, data, k, { smallest: (at + place) % 2 === 1 });
        }
      }
    });

    test("takes three rounds for a long input", async (gpu) => {
      const k = threadsOf(gpu) / 4;
      for (const length of [(4096 / k) * 4096 + 3, ...onHardware(gpu, 2 ** 22 + 1)]) {
        await check(gpu, sample("i32", length, "few"), k);
      }
    });

    test("sieves a long input for a large k", async (gpu) => {
      const cases = [["f32", "special", true], ["i32", "sorted", false], ...onHardware(gpu, ["u32", "equal", false])];
      for (const [dtype, pattern, smallest] of cases) {
        // Only the end of the sample has special values, or so many would tie that the sieve dropped little.
        const data = sample(dtype, 2 ** 19 + 77, pattern === "special" ? "random" : pattern);
        data.set(
          sample(dtype, 500, pattern).map((it, at) => it + (at % 2) * 2 ** 20),
          data.length - 500,
        );
        await check(gpu, data, 300, { smallest });
      }
    });

    test("has room for its survivors where all the best lie with a few threads", async (gpu) => {
      for (const k of [16, 32, threadsOf(gpu) / 4]) {
        const data = new Float32Array(4096).map((_, at) => -(at % (4 * k)) - (at % (4 * k) === k - 1 ? 0 : at / 1e4));
        await check(gpu, data, k);
      }
    });

    test("chooses within each segment", async (gpu) => {
      const shapes = [
        [500, 5, 5],
        [9, 1024, 10],
        [3, 16 * threadsOf(gpu) + 4, 10],
        [2, 300, 100],
        ...onHardware(gpu, [2048, 1024, 10]),
      ];
      for (const [at, [segments, segment, k]] of shapes.entries()) {
        await check(gpu, sample(WORDS[at % 3], segments * segment, PATTERNS[at % 3]), k, {
          segment,
          smallest: at === 2,
        });
      }
    });

    test("gives nothing for a k of 0, or for no segments", async (gpu) => {
      await check(gpu, sample("f32", 5), 0);
      await check(gpu, sample("f32", 0), 0);
      await check(gpu, sample("f32", 0), 3, { segment: 4 });
    });
  });
}
