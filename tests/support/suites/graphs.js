import { assert } from "chai";
import { bytesBehindBuffers, chain, coldAndWarm } from "../graphs.js";
import { assertContents, assertRejects, assertThrows } from "../index.js";
import { COPY, COUNT, SUM, add, copyOf, shift } from "../kernels.js";
import { onRuntime, range } from "../runtimes.js";
import { assertWords, wordTexture } from "../textures.js";

export function graphsSuite({ describe, it }, defaults) {
  const test = onRuntime(it, defaults);

  describe("a graph", () => {
    test("executes nothing at the capture, and calls its body only then", async (gpu) => {
      const x = gpu.from([1, 2]);
      const { buffersCreated } = gpu.stats();
      let calls = 0;
      const graph = gpu.capture(() => (calls++, add(gpu, x, 1), "the result"));
      assert.include(gpu.stats(), { launches: 0, buffersCreated });
      await assertContents(x, [1, 2]);
      await coldAndWarm(gpu, () => graph.launch());
      assert.deepEqual([calls, graph.result, gpu.stats().launches], [1, "the result", 3]);
      await assertContents(x, [4, 5]);
    });

    test("runs in order with the writes, launches and reads around it", async (gpu) => {
      const x = gpu.zeros("f32", 2);
      const graph = gpu.capture(() => chain(gpu, x, 3));
      await coldAndWarm(gpu, async () => {
        const reads = range(4, (value) => {
          x.write([value, 10 * value]);
          add(gpu, x, 100);
          graph.launch();
          return copyOf(gpu, graph.result);
        });
        for (const [value, read] of reads.entries()) await assertContents(read, [value + 103, 10 * value + 103]);
      });
    });

    test("has a result that rejects before the first launch, as does what is computed from it", async (gpu) => {
      const x = gpu.from([1]);
      const graph = gpu.capture(() => ({ copy: copyOf(gpu, x), zeros: gpu.zeros("f32", 1), x }));
      const { copy, zeros } = graph.result;
      for (const early of [copy, zeros, copyOf(gpu, copy)]) await assertRejects(early.read(), "not-executed", /graph/);
      await assertContents(graph.result.x, [1]);
      graph.launch();
      await assertContents(copy, [1]);
      await assertContents(zeros, [0]);
    });

    test("repeats its zeroing, fills and uploads, small and large", async (gpu) => {
      const graph = gpu.capture(() =>
        [3, 5000].flatMap((length) => {
          const [filled, halfWritten] = [gpu.empty("f32", length), gpu.zeros("f32", length)];
          filled.fill(7);
          halfWritten.write([9], 1);
          const made = [gpu.zeros("f32", length), filled, gpu.from(range(length)), halfWritten];
          for (const buffer of made) add(gpu, buffer, 1);
          return made;
        }),
      );
      const expected = [3, 5000].flatMap((length) =>
        [() => 1, () => 8, (i) => i + 1, (i) => (i === 1 ? 10 : 1)].map((valueAt) => range(length, valueAt)),
      );
      await coldAndWarm(gpu, async () => {
        graph.launch();
        graph.launch();
        for (const [place, buffer] of graph.result.entries()) {
          await assertContents(buffer, expected[place]);
          buffer.fill(-1);
        }
      });
    });

    test("zeroes an older buffer only once", async (gpu) => {
      const total = gpu.zeros("f32", 1);
      const graph = gpu.capture(() => add(gpu, total, 2));
      await coldAndWarm(gpu, () => graph.launch());
      await assertContents(total, [6]);
    });

    test("keeps plain values and uploaded data as they were at the capture", async (gpu) => {
      const [short, small, large] = [[5, 5], new Float32Array([1, 2]), new Float32Array(5000).fill(3)];
      const graph = gpu.capture(() => {
        const [out, dst] = [gpu.empty("f32", 2), gpu.empty("f32", large.length)];
        gpu.kernel(SUM, { entryPoint: "sum" }).launch({ a: short, b: gpu.from(small), out }, { threads: 2 });
        gpu.kernel(COPY).launch({ src: large, dst }, { threads: large.length });
        return [out, dst.view(4998)];
      });
      for (const given of [short, small, large]) given.fill(0);
      await coldAndWarm(gpu, async () => {
        graph.launch();
        await assertContents(graph.result[0], [6, 7]);
        await assertContents(graph.result[1], [3, 3]);
      });
    });

    test("takes views that must be copied, overlapping copies, and indirect grids", async (gpu) => {
      const [x, indirectWorkgroups] = [gpu.zeros("f32", 4), gpu.zeros("u32", 3)];
      const graph = gpu.capture(() => {
        const [y, groups] = [copyOf(gpu, x), gpu.zeros("u32", 1)];
        add(gpu, y.view(1), 10);
        y.copyFrom(y.view(0, 2), 2);
        gpu.kernel(COUNT).launch({ groups }, { indirectWorkgroups });
        return { y, groups };
      });
      await coldAndWarm(gpu, async (round) => {
        x.write([round, 2, 3, 4]);
        indirectWorkgroups.write([round, 2, 1]);
        graph.launch();
        await assertContents(graph.result.y, [round, 12, round, 12]);
        await assertContents(graph.result.groups, [2 * round]);
      });
      assert.equal(gpu.stats().viewCopies, 3);
    });

    const fewWorkgroups = { profile: { maxComputeWorkgroupsPerDimension: 4 } };
    test("takes a grid of several dispatches", fewWorkgroups, async (gpu) => {
      const x = gpu.zeros("f32", 1000);
      const graph = gpu.capture(() => add(gpu, x, 1));
      await coldAndWarm(gpu, () => graph.launch());
      await assertContents(x, Array(1000).fill(3));
    });

    test("takes built-ins and tunables", { builtins: "cpu" }, async (gpu) => {
      const x = gpu.zeros("f32", 4);
      const double = gpu.tunable({
        name: "double",
        configs: ["refuses", "works"],
        run(config, a) {
          const out = gpu.empty("f32", a.length);
          gpu.kernel(SUM, { entryPoint: "twice" }).launch({ a, out }, { threads: a.length });
          if (config === "refuses") throw new Error("not this one");
          return out;
        },
      });
      const graph = gpu.capture(() => {
        const doubled = double.run(x);
        gpu.sort(doubled);
        const sums = gpu.scan(doubled);
        return { sums, total: gpu.reduce(sums, "sum"), square: gpu.gemm(sums, sums, { m: 1, n: 1, k: 4 }) };
      });
      await coldAndWarm(gpu, async (round) => {
        x.write([3, round + 4, 1, 2]);
        graph.launch();
        const last = 20 + 2 * round;
        await assertContents(graph.result.sums, [2, 6, 12, last]);
        await assertContents(graph.result.total, [20 + last]);
        await assertContents(graph.result.square, [184 + last * last]);
      });
    });

    test("takes textures, and repeats their zeroing, writes and copies", async (gpu) => {
      const input = wordTexture(gpu, [0, 0, 0]);
      const like = () => gpu.texture({ size: [3], format: "r32uint" });
      const graph = gpu.capture(() => {
        let latest = input;
        for (let pass = 0; pass < 7; pass++) shift(gpu, latest, (latest = like()), 1);
        const [words, copy, fromZeros, written] = [gpu.empty("u32", 3), like(), like(), like()];
        words.copyFrom(latest);
        copy.copyFrom(latest);
        shift(gpu, like(), fromZeros, 4);
        shift(gpu, wordTexture(gpu, [1, 2, 3]), written);
        return { words, copy, fromZeros, written };
      });
      await assertRejects(graph.result.copy.read(), "not-executed");
      await coldAndWarm(gpu, async (round) => {
        input.write(Uint32Array.of(round, 10, 20));
        graph.launch();
        await assertContents(graph.result.words, [17, 27, round + 7]);
        await assertWords(graph.result.copy, [17, 27, round + 7]);
        await assertWords(graph.result.fromZeros, [4, 4, 4]);
        await assertWords(graph.result.written, [2, 3, 1]);
      });
      // The input, the four results, and one temporary texture that no result took over.
      assert.equal(bytesBehindBuffers(gpu), 6 * 256);
      const outer = gpu.capture(() => graph.launch());
      input.write(Uint32Array.of(1, 2, 3));
      outer.launch();
      await assertWords(graph.result.copy, [9, 10, 8]);
    });

    test("may be empty", async (gpu) => {
      const graph = gpu.capture(() => gpu.zeros("f32", 0));
      graph.launch();
      await assertContents(graph.result, []);
      assert.include(gpu.stats(), { submits: 0, bytesReserved: 0 });
    });

    test(
      "is submitted in pieces where the app limits the launches of a batch",
      { flush: { launches: 4 } },
      async (gpu) => {
        const x = gpu.zeros("f32", 1);
        const graph = gpu.capture(() => range(10, () => add(gpu, x, 1)));
        await coldAndWarm(gpu, () => {
          graph.launch();
          assert.equal(gpu.stats().pendingLaunches, 2);
        });
        await assertContents(x, [30]);
      },
    );
  });

  describe("a graph's memory", () => {
    const UNIT = 2 ** 16;

    test("is shared between temporaries as in a plain run, and counted", async (gpu) => {
      const x = gpu.zeros("f32", UNIT / 4);
      const graph = gpu.capture(() => chain(gpu, x, 20));
      assert.include(gpu.stats(), { handles: 3, bytesInUse: 4 * UNIT, bytesReserved: 0 });
      await coldAndWarm(gpu, () => graph.launch());
      assert.equal(bytesBehindBuffers(gpu), 3 * UNIT);
      await assertContents(graph.result.view(0, 1), [20]);
      graph.dispose();
      assert.deepEqual([gpu.stats().bytesInUse, bytesBehindBuffers(gpu)], [UNIT, UNIT]);
    });

    test("is shared between temporaries of different sizes, and those left undisposed", async (gpu) => {
      const graph = gpu.capture(() => {
        const firsts = gpu.empty("f32", 5);
        for (const [place, quarters] of [1, 3, 4, 2, 1].entries()) {
          const temporary = gpu.zeros("f32", (quarters * UNIT) / 16);
          add(gpu, temporary, quarters);
          firsts.copyFrom(temporary.view(0, 1), place);
        }
        return firsts;
      });
      await coldAndWarm(gpu, async () => {
        graph.launch();
        await assertContents(graph.result, [1, 3, 4, 2, 1]);
      });
      assert.equal(bytesBehindBuffers(gpu), UNIT + 256);
    });

    test("is refused by memoryLimit at the launch, which changes nothing", { memoryLimit: 3 * UNIT }, async (gpu) => {
      const [x, other] = [gpu.zeros("f32", UNIT / 4), gpu.from([1])];
      const graph = gpu.capture(() => (add(gpu, x, 1), chain(gpu, x, 20)));
      assertThrows(() => graph.launch(), "out-of-memory", /memoryLimit/);
      await assertRejects(graph.result.read(), "not-executed");
      other.dispose();
      await coldAndWarm(gpu, () => graph.launch());
      await assertContents(graph.result.view(0, 1), [23]);
      assertThrows(() => gpu.from([1]), "out-of-memory");
    });

    test("is all made by the first launch, and later ones take one submit with their read", async (gpu) => {
      const x = gpu.zeros("f32", 1000);
      const graph = gpu.capture(() => {
        const ones = gpu.empty("f32", 1000);
        ones.fill(1);
        return [chain(gpu, x, 30), chain(gpu, ones, 1)];
      });
      graph.launch();
      await graph.result[0].read();
      const { buffersCreated, bindGroupsCreated, pipelinesCompiled, submits } = gpu.stats();
      for (const value of range(5)) {
        x.fill(0);
        x.write([value]);
        graph.launch();
        assert.deepEqual([...(await graph.result[0].read()).subarray(0, 2)], [value + 30, 30]);
      }
      assert.include(gpu.stats(), { buffersCreated, bindGroupsCreated, pipelinesCompiled, submits: submits + 5 });
    });
  });
}
