// A launch is checked as a whole, whatever dispatches it becomes.
import { assert } from "chai";
import { describe, it } from "node:test";
import { range } from "../support/runtimes.js";
import { run } from "./support/kernels.js";
import { assertFault, printsOf, test } from "./support/runtimes.js";
import { OUT, main, wgsl } from "./support/wgsl.js";

const split = { runtime: { profile: { maxComputeWorkgroupsPerDimension: 3 } } };
const counted = (maxThreads) => (gpu) => ({ threads: gpu.from([20], "u32"), maxThreads });

/** Each runs 20 threads, in workgroups of 2. */
const GRIDS = {
  "a split grid": [split, () => ({ threads: 20 })],
  "indirect workgroups": [{}, (gpu) => ({ indirectWorkgroups: gpu.from([10, 1, 1], "u32") })],
  "a count with a small maximum": [{}, counted(100)],
  "a count with a large maximum": [{}, counted(2 ** 21)],
  "a count in a split grid": [split, counted(30)],
};

const kernelWith = (body) => wgsl`${OUT} ${main(2)} { ${body} }`;

for (const [name, [options, gridOn]] of Object.entries(GRIDS)) {
  describe(name, () => {
    const resultOf = (gpu, body, out = gpu.zeros("f32", 20)) => run(gpu, kernelWith(body), out, gridOn(gpu));

    test("runs each thread once, and no spare one", options, async (gpu) => {
      assert.deepEqual([...(await resultOf(gpu, "workgroupBarrier(); out[id.x] += f32(id.x);"))], range(20));
    });

    test("names a thread by its id in the whole grid", options, (gpu) =>
      assertFault(resultOf(gpu, "out[id.x + 1] = 1;"), { index: 20, thread: [19, 0, 0] }),
    );

    test("has one fault for a place that every workgroup meets", options, (gpu) =>
      assertFault(resultOf(gpu, "out[id.x + 20] = 1;"), { kind: "out-of-bounds" }),
    );

    test("finds a race between its first thread and its last", options, async (gpu) => {
      const { faults } = await assertFault(resultOf(gpu, "out[id.x % 19] = f32(id.x);"), { kind: "race", index: 0 });
      assert.sameMembers([faults[0].thread[0], faults[0].other.thread[0]], [0, 19]);
    });

    test("does not race with the launch before it", options, async (gpu) => {
      const out = gpu.empty("f32", 20);
      gpu.kernel(kernelWith("out[id.x] = f32(id.x);")).launch({ out }, gridOn(gpu));
      assert.deepEqual([...(await resultOf(gpu, "out[19 - id.x] += f32(id.x);", out))], Array(20).fill(19));
    });

    test("leaves what lies past its threads unwritten", options, (gpu) =>
      assertFault(resultOf(gpu, "out[id.x] = 1;", gpu.empty("f32", 30)), { kind: "uninitialized", index: 20 }),
    );

    it("prints once for each thread, under its id", async () => {
      const prints = await printsOf((gpu) => resultOf(gpu, "out[id.x] = 1; // @print(id.x)\n"), options);
      assert.sameDeepMembers(
        prints.map(({ text, place }) => [Number(text), place.thread[0]]),
        range(20, (id) => [id, id]),
      );
    });
  });
}

describe("a grid that is split along y and z", () => {
  test("names a thread by its id in the whole grid", split, (gpu) => {
    const text = kernelWith("if all(id == vec3(1, 4, 7)) { out[id.z] = 1; }");
    return assertFault(run(gpu, text, undefined, { workgroups: [1, 5, 8] }), { thread: [1, 4, 7] });
  });
});

describe("a count that nothing wrote", () => {
  test("is a fault", (gpu) => {
    const grid = { threads: gpu.empty("u32", 1), maxThreads: 4 };
    return assertFault(run(gpu, kernelWith("out[id.x] = 1;"), undefined, grid), { kind: "uninitialized" });
  });
});
