import { assert } from "chai";
import { bytesBehindBuffers, chain, coldAndWarm } from "../graphs.js";
import { assertContents, assertRejects, assertThrows } from "../index.js";
import { add, copyOf } from "../kernels.js";
import { onRuntime } from "../runtimes.js";

export function graphsLifetimeSuite({ describe, it }, defaults) {
  const test = onRuntime(it, defaults);

  describe("a graph's handles", () => {
    test("are those of its result, which no scope disposes, and not the older ones there", async (gpu) => {
      const x = gpu.from([1, 2]);
      let graph, temporary;
      gpu.scope(() => {
        graph = gpu.capture(() => {
          temporary = gpu.scope(() => copyOf(gpu, x));
          return { views: [chain(gpu, temporary, 1).view(1)], x };
        });
      });
      assert.isTrue(temporary.isDisposed);
      graph.launch();
      await assertContents(graph.result.views[0], [3]);
      graph[Symbol.dispose ?? Symbol.for("Symbol.dispose")]();
      assert.deepEqual([graph.result.views[0].isDisposed, x.isDisposed, gpu.stats().handles], [true, false, 1]);
    });

    test("are all that the body left, where the result could hide some", async (gpu) => {
      class Tensor {
        #buffer;
        constructor(buffer) {
          this.#buffer = buffer;
        }
        read = () => this.#buffer.read();
      }
      const x = gpu.from([1]);
      const graph = gpu.capture(() => [new Tensor(chain(gpu, x, 2))]);
      graph.launch();
      assert.deepEqual([...(await graph.result[0].read())], [3]);
      graph.dispose();
      assert.equal(gpu.stats().handles, 1);
    });

    test("leave out one that the body kept, and a clone of the result, which both outlive the graph", async (gpu) => {
      const x = gpu.from([1]);
      let kept;
      const graph = gpu.capture(() => ((kept = chain(gpu, x, 3).keep()), chain(gpu, x, 5)));
      const clone = graph.result.clone();
      await coldAndWarm(gpu, () => graph.launch());
      graph.dispose();
      chain(gpu, x, 9).dispose();
      await assertContents(kept, [4]);
      await assertContents(clone, [6]);
      assert.equal(bytesBehindBuffers(gpu), 3 * 256);
    });

    test("keep alive the older buffers that it uses, and no longer than it lives", async (gpu) => {
      const weights = gpu.from([7]);
      const graph = gpu.capture(() => copyOf(gpu, weights));
      weights.dispose();
      await coldAndWarm(gpu, async () => {
        gpu.trim();
        gpu.from([-1]).dispose();
        graph.launch();
        await assertContents(graph.result, [7]);
      });
      graph.dispose();
      gpu.trim();
      assert.include(gpu.stats(), { handles: 0, bytesInUse: 0, bytesReserved: 0 });
    });

    test("may end while its work is unsubmitted, and its plain values are then still right", async (gpu) => {
      const x = gpu.zeros("f32", 1);
      await coldAndWarm(gpu, () => {
        for (const k of [1, 10, 100]) {
          const graph = gpu.capture(() => add(gpu, x, k));
          graph.launch();
          graph.dispose();
        }
      });
      await assertContents(x, [333]);
    });
  });

  describe("capture", () => {
    test("undoes a body that throws", async (gpu) => {
      const [x, thrown] = [gpu.from([1]), new Error("the app's own")];
      const before = gpu.stats();
      const body = () => {
        add(gpu, x, 1);
        chain(gpu, x, 3).keep();
        gpu.capture(() => chain(gpu, x, 3));
        x.dispose();
        throw thrown;
      };
      assert.strictEqual(
        assert.throws(() => gpu.capture(body)),
        thrown,
      );
      assert.deepEqual(gpu.stats(), before);
      await assertContents(x, [1]);
    });

    test("refuses a body that disposes an older handle or graph, and brings that back", async (gpu) => {
      const x = gpu.from([1]);
      const graph = gpu.capture(() => add(gpu, x, 1));
      for (const older of [x, graph]) {
        assertThrows(() => gpu.capture(() => (older.dispose(), gpu.zeros("f32", 1))), "invalid-argument", /older/);
      }
      graph.launch();
      await assertContents(x, [2]);
      assert.equal(gpu.stats().handles, 2);
    });

    test("refuses a read, tuning, and a body that is not synchronous", async (gpu) => {
      const x = gpu.from([1]);
      const tunable = gpu.tunable({ name: "idle", configs: [1], run() {} });
      const { result } = gpu.capture(() => ({ read: x.read(), tuning: tunable.tune({}) }));
      await Promise.all(Object.values(result).map((it) => assertRejects(it, "invalid-argument", /body of `capture`/)));
      for (const body of [() => copyOf(gpu, x).read(), async () => {}, function* () {}, undefined, {}]) {
        assertThrows(() => gpu.capture(body), "invalid-argument", /^capture: /);
      }
      assert.equal(gpu.stats().handles, 2);
    });
  });

  describe("a forgotten graph", () => {
    test("shows in a leak check, although it has no result", (gpu) => {
      const graph = gpu.scope(() => {
        const x = gpu.zeros("f32", 1);
        return gpu.capture(() => void add(gpu, x, 1));
      });
      assert.deepEqual(gpu.liveBuffers(), [{ label: "graph", dtype: "u8", byteLength: 0 }]);
      graph.dispose();
      assert.isEmpty(gpu.liveBuffers());
    });
  });

  describe("a graph refuses to launch", () => {
    test("with arguments, which it would ignore", (gpu) => {
      assertThrows(() => gpu.capture(() => {}).launch({ x: 1 }), "invalid-argument", /write to the graph's inputs/);
    });

    test("once it is disposed, which is safe twice", (gpu) => {
      const graph = gpu.capture(() => gpu.zeros("f32", 1));
      graph.dispose();
      graph.dispose();
      assertThrows(() => graph.launch(), "disposed", /the graph is disposed/);
    });

    test("through a proxy", (gpu) => {
      const graph = gpu.capture(() => {});
      assertThrows(() => new Proxy(graph, {}).launch(), "invalid-argument", /Graph/);
    });

    test("on another device, where a new capture works", async (gpu) => {
      const body = () => chain(gpu, gpu.from([1]), 3);
      const graphs = [gpu.capture(body), gpu.capture(body)];
      graphs[0].launch();
      await gpu.recover();
      const fresh = gpu.capture(body);
      await coldAndWarm(gpu, () => fresh.launch());
      for (const graph of graphs) {
        assertThrows(() => graph.launch(), "device-lost", /capture it again/);
        graph.dispose();
      }
      await assertContents(fresh.result, [4]);
      fresh.dispose();
      gpu.trim();
      assert.include(gpu.stats(), { handles: 0, bytesInUse: 0, bytesReserved: 0 });
    });

    test("once its runtime is disposed, even by its own body", (gpu) => {
      const graph = gpu.capture(() => chain(gpu, gpu.from([1]), 3));
      graph.launch();
      assertThrows(() => gpu.capture(() => gpu.dispose()), "disposed");
      assertThrows(() => graph.launch(), "disposed", /runtime/);
      graph.dispose();
      assert.include(gpu.stats(), { handles: 0, bytesInUse: 0, bytesReserved: 0 });
    });
  });
}
