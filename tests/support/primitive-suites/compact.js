import { assert } from "chai";
import { assertContents } from "../index.js";
import { assertSame, resultOf, sample, wordsOf } from "../primitives.js";
import { range } from "../runtimes.js";
import { WORDS, countsFor, onHardware, threadsOf } from "./support.js";

/** Keeps the elements whose flag is 1. The results are read whole, which must be no fault. */
async function check(gpu, data, flags, count) {
  const [values, [kept], indices] = await resultOf(gpu, data.length ? 1 : undefined, (upload) => {
    const options = {
      args: { flag: upload(flags) },
      indices: true,
      count: count === undefined ? count : upload(Uint32Array.of(count)),
    };
    const result = gpu.compact(upload(data), "flag == 1", options);
    return [result.values, result.count, result.indices];
  });
  const places = Uint32Array.from(data.keys()).filter((at) => flags[at] === 1 && at < (count ?? Infinity));
  const [bits, what] = [wordsOf(data), `${count} of ${data.length}`];
  assert.deepEqual([kept, values.length, indices.length], [places.length, data.length, data.length], what);
  assertSame(indices.subarray(0, kept), places, `${what}: indices`);
  assertSame(
    wordsOf(values).subarray(0, kept),
    places.map((at) => bits[at]),
    `${what}: values`,
  );
}

const half = (length) => sample("u32", length).map((word) => word & 1);

export function compactSuite(describe, test) {
  describe("compact", () => {
    test("keeps none, some or all, in order and with their bits, around each boundary", async (gpu) => {
      const tile = 16 * threadsOf(gpu);
      for (const [at, length] of [
        0,
        1,
        17,
        tile - 1,
        tile,
        tile + 1,
        3 * tile + 5,
        ...onHardware(gpu, 2 ** 23 + 7),
      ].entries()) {
        const data = sample(WORDS[at % 3], length, "special");
        for (const flags of [half(length), new Uint32Array(length), new Uint32Array(length).fill(1)]) {
          await check(gpu, data, flags);
        }
      }
    });

    test("takes as many elements as a count says", async (gpu) => {
      const [tile, length] = [16 * threadsOf(gpu), 9000];
      for (const count of countsFor(length, tile)) await check(gpu, sample("f32", length), half(length), count);
    });

    test("gives indices only when asked, and a count that the next call can take", async (gpu) => {
      const first = gpu.compact(gpu.from(range(10)), "x > least && i != 5", { args: { least: 2 } });
      const { values, count } = gpu.compact(first.values, "x % 2 == 0", { count: first.count });
      assert.hasAllKeys(first, ["values", "count"]);
      await assertContents(count, [3]);
      await assertContents(values.view(0, 3), [4, 6, 8]);
    });

    test("evaluates its expression once for each element", async (gpu) => {
      const x = gpu.from(
        range(5000, (at) => at % 70),
        "u32",
      );
      const args = { seen: { atomic: gpu.zeros("u32", 70) } };
      const { values, count } = gpu.compact(x, "atomicAdd(&seen[x], 1u) == 0", { args });
      await assertContents(count, [70]);
      assert.sameMembers([...(await values.view(0, 70).read())], range(70));
      await assertContents(gpu.reduce(args.seen.atomic, "sum"), [5000]);
    });
  });
}
