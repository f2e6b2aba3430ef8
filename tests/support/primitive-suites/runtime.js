import { assert } from "chai";
import { assertSame, footprint, sample } from "../primitives.js";
import { CALLS, resultOfCall } from "./calls.js";

/** Tries each of `CALLS` in what the runtime does with all of them: rehearsals, scopes and graphs. */
export function runtimeSuite(describe, test) {
  const [data, otherData] = [sample("f32", 9000, "whole"), sample("f32", 9100, "whole").subarray(100)];

  for (const [name, call] of Object.entries(CALLS)) {
    describe(name, () => {
      test("is compiled by a rehearsal for every length, leaves no scratch, and follows its inputs in a graph", async (gpu) => {
        const [x, count] = [gpu.from(data), gpu.from([5000], "u32")];
        await gpu.rehearse(() => call(gpu, x, count));
        const before = footprint(gpu);
        const expected = [await resultOfCall(gpu, call, data, 5000), await resultOfCall(gpu, call, otherData, 70)];
        await resultOfCall(gpu, call, sample("f32", 12_300, "whole"), 1);
        assert.deepEqual(footprint(gpu), before);

        const graph = gpu.capture(() => call(gpu, x, count));
        for (const round of [0, 1, 0]) {
          x.write([data, otherData][round]);
          count.write([[5000, 70][round]]);
          graph.launch();
          assertSame(await graph.result.read(), expected[round], "the graph's result");
        }
      });
    });
  }
}
