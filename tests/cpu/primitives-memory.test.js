// What a primitive leaves in memory: nothing where it throws, and no plausible numbers past a count.
import { assert } from "chai";
import { describe, it } from "node:test";
import { cpu } from "sluice-gpu/cpu";
import { assertContents } from "../support/index.js";
import { assertSame, sample } from "../support/primitives.js";
import { withRuntime } from "../support/runtimes.js";
import { test } from "./support/runtimes.js";

const TICK = "atomicAdd(&ticks[0], 1u)";
/** Each changes `x` or `ticks` in an early step, and needs more memory for a later one. */
const CALLS = {
  compact: (gpu, x, ticks) => gpu.compact(x, `${TICK} > 5`, { args: { ticks: { atomic: ticks } } }),
  reduce: (gpu, x, ticks) => gpu.reduce(x, "max", { map: TICK, inner: 50, args: { ticks: { atomic: ticks } } }),
  scan: (gpu, x) => gpu.scan(x.view(1), { out: x.view(0, x.length - 1), op: "max" }),
  sort: (gpu, x, ticks) => gpu.sort(x, { count: ticks }),
};

describe("a primitive that runs out of memory has changed nothing:", () => {
  const data = sample("u32", 20_000);
  for (const [name, call] of Object.entries(CALLS)) {
    it(name, async () => {
      let [refusals, hasRun] = [0, false];
      for (let spare = 256; !hasRun; spare *= 1.5) {
        const options = { backend: cpu({ checks: false }), memoryLimit: 81_920 + Math.round(spare) };
        await withRuntime(options, async (gpu) => {
          const [x, ticks] = [gpu.from(data), gpu.from([9000], "u32")];
          try {
            call(gpu, x, ticks);
            hasRun = true;
          } catch (error) {
            assert.equal(error.code, "out-of-memory", error.message);
            refusals++;
            assertSame(await x.read(), data, "x");
            await assertContents(ticks, [9000]);
          }
        });
      }
      assert.isAbove(refusals, 0);
    });
  }
});

test("a new result has conspicuous numbers past its count, also in a graph", async (gpu) => {
  const x = gpu.from([1, 2, 3], "u32");
  const graph = gpu.capture(() => gpu.compact(x, "x > 1").values);
  await assertContents(gpu.compact(x, "x > 1").values, [2, 3, 0xfefefefe]);
  graph.launch();
  x.write([0, 9, 0]);
  graph.launch();
  await assertContents(graph.result, [9, 0xfefefefe, 0xfefefefe]);
});
