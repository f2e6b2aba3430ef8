// Graphs within the other things that hold work back or watch it.
import { assert } from "chai";
import { bytesBehindBuffers, chain, coldAndWarm } from "../graphs.js";
import { assertContents, assertRejects, assertThrows } from "../index.js";
import { ADD, COPY, add, copyOf } from "../kernels.js";
import { onRuntime } from "../runtimes.js";

export function graphsInsideSuite({ describe, it }, defaults) {
  const test = onRuntime(it, defaults);

  describe("a graph in a trace", () => {
    test("is listed as its body is, with the same times", async (gpu) => {
      const x = gpu.from([1, 2]);
      x.label = "input";
      const body = () => {
        const [zeros, uploaded] = [gpu.zeros("f32", 2), gpu.from([3, 4])];
        add(gpu, zeros, 1);
        zeros.copyFrom(uploaded);
        uploaded.fill(1);
        return chain(gpu, x, 2);
      };
      const listed = async (work) =>
        (await gpu.trace(work)).entries.map(({ gpuMs, ...entry }) => ({ ...entry, isTimed: gpuMs >= 0 }));
      const graph = gpu.capture(body);
      await coldAndWarm(gpu, () => graph.launch());
      x.write([5, 6]);
      const ofGraph = await listed(() => graph.launch());
      assert.lengthOf(ofGraph, 9);
      assert.deepEqual(ofGraph, await listed(() => void gpu.scope(body)));
      await assertContents(graph.result, [7, 8]);
    });

    test("lists nothing for the capture, and one launch for the first", async (gpu) => {
      const x = gpu.from([1]);
      const { result: graph, entries } = await gpu.trace(() => gpu.capture(() => add(gpu, x, 1)));
      assert.deepEqual(entries, []);
      const kinds = (await gpu.trace(() => graph.launch())).entries.map(({ kind }) => kind);
      assert.deepEqual(kinds, ["launch", "submit"]);
    });
  });

  describe("a graph in a rehearsal", () => {
    test("is counted and compiled, and changes nothing", async (gpu) => {
      const x = gpu.from([1, 2]);
      const graph = gpu.capture(() => (add(gpu, x, 1), chain(gpu, x, 3)));
      const { buffersCreated } = gpu.stats();
      const rehearsal = await gpu.rehearse(() => {
        graph.launch();
        graph.dispose();
        assertThrows(() => graph.launch(), "disposed");
      });
      assert.deepEqual(rehearsal, { launches: 7, peakBytes: 16, tuned: [] });
      assert.isTrue(gpu.kernel(ADD).isCompiled && gpu.kernel(COPY).isCompiled);
      assert.include(gpu.stats(), { buffersCreated, launches: 0 });
      await assertRejects(graph.result.read(), "not-executed");
      graph.launch();
      await assertContents(graph.result, [5, 6]);
    });

    test("ends with the rehearsal that captured it, which tunes its built-ins", async (gpu) => {
      const x = gpu.from([1, 2]);
      let graph;
      const body = () => (graph = gpu.capture(() => gpu.reduce(chain(gpu, x, 2), "sum")));
      const { launches, tuned } = await gpu.rehearse(body, { tune: { budgetMs: 0 } });
      assert.deepEqual([launches, tuned.map(({ name }) => name)], [0, ["reduce"]]);
      assertThrows(() => graph.launch(), "disposed");
      assert.include(gpu.stats(), { handles: 1, bytesInUse: 8 });
    });
  });

  describe("a graph in a tunable", () => {
    test("takes effect only with the configuration that launched it", async (gpu) => {
      const x = gpu.zeros("f32", 1);
      const graphs = [100, 1].map((k) => gpu.capture(() => x.copyFrom(chain(gpu, x, k))));
      const step = gpu.tunable({
        name: "step",
        configs: [0, 1],
        run(place) {
          graphs[place].launch();
          if (place === 0) throw new Error("not this one");
        },
      });
      await coldAndWarm(gpu, () => step.run({}));
      await assertContents(x, [3]);
    });

    test("may be captured there, and is tuned without a change to the app's buffers", async (gpu) => {
      const x = gpu.from([1]);
      const step = gpu.tunable({
        name: "step",
        configs: [1, 2],
        run(steps) {
          const graph = gpu.capture(() => x.copyFrom(chain(gpu, x, steps)));
          for (let done = 0; done < 2; done += steps) graph.launch();
          graph.dispose();
        },
      });
      const { results } = await step.tune({}, { budgetMs: 5000 });
      assert.deepEqual([results[0].status, results[1].status], ["ok", "ok"]);
      step.run({});
      await assertContents(x, [3]);
      assert.include(gpu.stats(), { handles: 1, bytesInUse: 4 });
    });
  });

  describe("a graph in a capture", () => {
    test("becomes part of the outer graph, which shares its temporaries' memory and outlives it", async (gpu) => {
      const x = gpu.zeros("f32", 1024);
      const inner = gpu.capture(() => {
        const one = gpu.zeros("f32", x.length);
        add(gpu, one, 1);
        x.copyFrom(chain(gpu, x, 2));
        return one;
      });
      const outer = gpu.capture(() => {
        for (let step = 0; step < 10; step++) inner.launch();
        return copyOf(gpu, inner.result.view(0, 1));
      });
      inner.dispose();
      await coldAndWarm(gpu, async (round) => {
        outer.launch();
        await assertContents(x.view(0, 1), [20 * (round + 1)]);
        await assertContents(outer.result, [1]);
      });
      assert.equal(bytesBehindBuffers(gpu), 4 * 4096 + 256);
    });

    test("may be captured there, and then ends with the outer graph", async (gpu) => {
      const x = gpu.from([1]);
      const outer = gpu.capture(() => {
        const temporary = copyOf(gpu, x);
        const [launched, idle] = [0, 1].map(() => gpu.capture(() => chain(gpu, temporary, 2)));
        launched.launch();
        return { fromLaunched: chain(gpu, launched.result, 2), fromIdle: copyOf(gpu, idle.result), idle: [idle] };
      });
      await coldAndWarm(gpu, async () => {
        outer.launch();
        await assertContents(outer.result.fromLaunched, [5]);
        await assertRejects(outer.result.fromIdle.read(), "not-executed");
      });
      outer.dispose();
      assertThrows(() => outer.result.idle[0].launch(), "disposed");
      assert.include(gpu.stats(), { handles: 1, bytesInUse: 4 });
    });

    test("cannot double in length for ever", (gpu) => {
      const x = gpu.zeros("f32", 1);
      let graph = gpu.capture(() => x.fill(1));
      const double = () => (graph = gpu.capture(() => (graph.launch(), graph.launch())));
      for (let level = 0; level < 18; level++) double();
      assertThrows(double, "limit", /524288, over the limit for one graph of 262144/);
    });
  });
}
