import { assert } from "chai";
import { assertSame, footprint, sample } from "../primitives.js";
import { onRuntime, withRuntime } from "../runtimes.js";
import { CALLS } from "./calls.js";

const resultOf = (gpu, call, data, count) =>
  gpu.scope(() => call(gpu, gpu.from(data), gpu.from([count], "u32")).read());

export function runtimeSuite({ describe, it }, options) {
  const test = onRuntime(it, options);
  const [data, otherData] = [sample("f32", 9000, "whole"), sample("f32", 9100, "whole").subarray(100)];

  for (const [name, call] of Object.entries(CALLS)) {
    describe(name, () => {
      test("is compiled by a rehearsal for every length, leaves no scratch, and follows its inputs in a graph", async (gpu) => {
        const [x, count] = [gpu.from(data), gpu.from([5000], "u32")];
        await gpu.rehearse(() => call(gpu, x, count));
        const before = footprint(gpu);
        const expected = [await resultOf(gpu, call, data, 5000), await resultOf(gpu, call, otherData, 70)];
        await resultOf(gpu, call, sample("f32", 12_300, "whole"), 1);
        assert.deepEqual(footprint(gpu), before);

        const graph = gpu.capture(() => call(gpu, x, count));
        for (const round of [0, 1, 0]) {
          x.write([data, otherData][round]);
          count.write([[5000, 70][round]]);
          graph.launch();
          assertSame(await graph.result.read(), expected[round], "the graph's result");
        }
      });

      it("gives the same on a grid past the device's limit", async () => {
        const profile = { maxComputeWorkgroupsPerDimension: 2 };
        const run = (options) => withRuntime(options, (gpu) => resultOf(gpu, call, data, 8500));
        assertSame(await run({ ...options, profile }), await run(options), "the result");
      });
    });
  }
}
