// Faults and prints in graphs, traces and rehearsals.
import { assert } from "chai";
import { describe, it } from "node:test";
import { coldAndWarm } from "../support/graphs.js";
import { assertContents, assertRejects } from "../support/index.js";
import { withRuntime } from "../support/runtimes.js";
import { OVERRUN, overrun, shifted } from "./support/kernels.js";
import { assertFault, printsOf, test, withCpu } from "./support/runtimes.js";

const talk = (gpu, x) => gpu.elementwise("x += 1; // @print(x)", { x });

describe("a graph", () => {
  test("faults at each launch whose inputs are bad, and at no other", async (gpu) => {
    const [x, by] = [gpu.from([1, 2, 3, 4]), gpu.zeros("u32", 1)];
    const graph = gpu.capture(() => [shifted(gpu, shifted(gpu, x, by), 0), shifted(gpu, x, 0)]);
    await coldAndWarm(gpu, async () => {
      by.write([1]);
      graph.launch();
      await assertFault(graph.result[0].read(), OVERRUN);
      await assertContents(graph.result[1], [1, 2, 3, 4]);
      by.write([0]);
      graph.launch();
      await assertContents(graph.result[0], [1, 2, 3, 4]);
    });
  });

  for (const poison of [false, true]) {
    const options = { runtime: { poison } };

    test(`has unwritten temporaries and results at every launch, with poison ${poison}`, options, async (gpu) => {
      const x = gpu.empty("f32", 4);
      const graph = gpu.capture(() => {
        const [temporary, result] = [gpu.empty("f32", 4), gpu.empty("f32", 4)];
        for (const y of [temporary, result]) gpu.elementwise("if (x > 0) { y = x; }", { x, y });
        return { result, copy: shifted(gpu, temporary, 0) };
      });
      await coldAndWarm(gpu, async () => {
        x.write([1, 2, 3, 4]);
        graph.launch();
        for (const buffer of Object.values(graph.result)) await assertContents(buffer, [1, 2, 3, 4]);
        x.write([1, 2, -3, 4]);
        graph.launch();
        await assertFault(graph.result.copy.read(), { kind: "uninitialized", kernel: "shift", index: 2 });
        await assertFault(graph.result.result.read(), { kind: "uninitialized", kernel: "", index: 2 });
      });
    });
  }

  test("does not count what an earlier temporary left in the same memory as written", async (gpu) => {
    const x = gpu.from([1, 2, 3, 4]);
    const graph = gpu.capture(() => {
      shifted(gpu, x, 0).dispose();
      return shifted(gpu, gpu.empty("f32", 4), 0);
    });
    await coldAndWarm(gpu, () => {
      graph.launch();
      return assertFault(graph.result.read(), { kind: "uninitialized", kernel: "shift" });
    });
  });

  it("prints at each launch, and not at its capture", async () => {
    const prints = await printsOf((gpu) => {
      const x = gpu.from([0]);
      const graph = gpu.capture(() => talk(gpu, x));
      return coldAndWarm(gpu, () => graph.launch());
    });
    assert.deepEqual(
      prints.map(({ text }) => text),
      ["1", "2", "3"],
    );
  });
});

describe("a trace", () => {
  it("has the commands that it has in dry mode", async () => {
    const commandsOf = async (gpu) => {
      const { entries } = await gpu.trace(() => gpu.reduce(shifted(gpu, gpu.from([1, 2]), 0), "sum").read());
      return entries.filter(({ kind }) => kind !== "submit").map(({ gpuMs: _, ...entry }) => entry);
    };
    assert.deepEqual(
      await withCpu({}, commandsOf),
      await withRuntime({ backend: "dry", unexecuted: "zeros" }, commandsOf),
    );
  });

  test("passes on the fault of a read in its body", (gpu) =>
    assertFault(
      gpu.trace(() => overrun(gpu).read()),
      OVERRUN,
    ));
});

describe("a rehearsal", () => {
  it("executes nothing, so it neither faults nor prints", async () => {
    const prints = await printsOf(async (gpu) => {
      const x = gpu.from([1]);
      const { launches } = await gpu.rehearse(() => void [overrun(gpu), talk(gpu, x)]);
      assert.equal(launches, 2);
      await assertContents(x, [1]);
    });
    assert.isEmpty(prints);
  });

  test("does not count as a write", async (gpu) => {
    const x = gpu.empty("f32", 2);
    await gpu.rehearse(() => gpu.elementwise("x = 1;", { x }));
    await assertFault(x.read(), { kind: "uninitialized", index: 0 });
  });

  test("compiles the bodies of the kernels that it meets", async (gpu) => {
    const x = gpu.from([1]);
    await assertRejects(
      gpu.rehearse(() => gpu.elementwise("x = missing;", { x })),
      "compile",
      /missing/,
    );
  });
});
