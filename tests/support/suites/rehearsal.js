import { assert } from "chai";
import { assertContents, assertRejects, assertThrows } from "../index.js";
import { ADD, COPY, COUNT, add, copyOf } from "../kernels.js";
import { nextTask, onRuntime } from "../runtimes.js";

const untimed = (entries) => entries.map(({ gpuMs: _, ...entry }) => entry);

export function rehearsalSuite({ describe, it }, defaults) {
  const test = onRuntime(it, defaults);

  describe("rehearse", () => {
    test("changes no buffer and takes no memory, and compiles what it met", async (gpu) => {
      const [x, older] = [gpu.from([1, 2]), gpu.from([3, 4])];
      const { buffersCreated } = gpu.stats();
      let made;
      const rehearsal = gpu.rehearse(() => {
        x.write([9, 9]);
        x.fill(8);
        x.copyFrom(older);
        add(gpu, x, 1);
        made = copyOf(gpu, x).keep();
        older.dispose();
        assert.isTrue(older.isDisposed);
        assertThrows(() => add(gpu, older, 1), "disposed");
      });
      assert.deepEqual([made.isDisposed, older.isDisposed], [true, false]);
      assert.deepEqual(await rehearsal, { launches: 2, peakBytes: 8, tuned: [] });
      assert.include(gpu.stats(), { buffersCreated, launches: 0, handles: 2 });
      assert.isTrue(gpu.kernel(ADD).isCompiled && gpu.kernel(COPY).isCompiled);
      await assertContents(x, [1, 2]);
      await assertContents(older, [3, 4]);
    });

    test("shows a body the ownership that a real run would", async (gpu) => {
      const x = gpu.from([1]);
      const clone = x.clone();
      await gpu.rehearse(() => {
        clone.dispose();
        assert.isTrue(x.isUnique);
      });
      assert.isFalse(x.isUnique);
    });

    test("gives the most that the body's own allocations held at once", async (gpu) => {
      const older = gpu.zeros("u8", 1e6);
      const { peakBytes } = await gpu.rehearse(() => {
        older.clone().dispose();
        const first = gpu.empty("u8", 100);
        gpu.scope(() => void gpu.empty("u8", 1000).clone());
        first.dispose();
        gpu.empty("u8", 1050);
      });
      assert.equal(peakBytes, 1100);
    });

    test("rejects a read inside, naming a kernel, and one that is ignored does no harm", async (gpu) => {
      const x = gpu.from([1]);
      let read;
      await gpu.rehearse(() => {
        add(gpu, x, 1);
        read = x.read();
        x.read();
      });
      await nextTask();
      await assertRejects(read, "not-executed", /"add"/);
    });

    test("undoes a body that throws, and refuses what is not a synchronous function", async (gpu) => {
      const [x, thrown] = [gpu.from([1]), new Error("the app's own")];
      const body = () => {
        copyOf(gpu, x);
        x.dispose();
        throw thrown;
      };
      assert.strictEqual(await gpu.rehearse(body).catch((error) => error), thrown);
      for (const bad of [async () => {}, undefined]) await assertRejects(gpu.rehearse(bad), "invalid-argument");
      for (const options of [{ tuned: true }, { tune: "yes" }, { tune: { budget: 1 } }, true]) {
        await assertRejects(gpu.rehearse(body, options), "invalid-argument");
      }
      assert.equal(gpu.stats().handles, 1);
      await assertContents(x, [1]);
    });

    test("leaves work recorded before it in effect, and may be nested", async (gpu) => {
      const x = gpu.from([1]);
      add(gpu, x, 1);
      let inner;
      const outer = gpu.rehearse(() => {
        gpu.flush();
        inner = gpu.rehearse(() => add(gpu, copyOf(gpu, x), 1));
        add(gpu, x, 1);
      });
      assert.deepEqual([(await outer).launches, (await inner).launches], [1, 2]);
      await assertContents(x, [2]);
    });
  });

  describe("trace", () => {
    test("lists the body's commands and no others, and gives its result", async (gpu) => {
      await Promise.all([COPY, COUNT].map((wgsl) => gpu.module(wgsl).compile()));
      const [x, indirectWorkgroups] = [gpu.from([1, 2]), gpu.from([1, 1, 1], "u32")];
      x.label = "input";
      const { result, entries } = await gpu.trace(async () => {
        x.write([3], 1);
        const y = copyOf(gpu, x);
        x.fill(5);
        y.copyFrom(x.view(1));
        gpu.kernel(COUNT).launch({ groups: gpu.zeros("u32", 1) }, { indirectWorkgroups });
        return y.read();
      });
      assert.deepEqual([...result], [5, 3]);
      assert.deepEqual(untimed(entries), [
        { kind: "write", bytes: 4 },
        { kind: "launch", label: "copy", workgroups: [1, 1, 1], reads: ["input"], writes: ["dst"] },
        { kind: "fill", bytes: 8 },
        { kind: "copy", bytes: 4 },
        { kind: "launch", label: "count", workgroups: "indirect", reads: ["indirectWorkgroups"], writes: ["groups"] },
        { kind: "read", bytes: 8 },
        { kind: "submit", cause: "read" },
      ]);
    });

    test("has GPU times where the device has timestamps, and writes Trace Event JSON", async (gpu) => {
      const x = gpu.zeros("f32", 1000);
      const tracing = gpu.trace(() => [1, 2].forEach((k) => add(gpu, x, k)));
      add(gpu, x, 3);
      const { entries, chromeTrace } = await tracing;
      const launches = entries.filter(({ kind }) => kind === "launch");
      const isTimed = gpu.properties.features.includes("timestamp-query");
      assert.deepEqual(
        launches.map(({ gpuMs }) => gpuMs >= 0),
        [isTimed, isTimed],
      );
      const { traceEvents } = JSON.parse(chromeTrace());
      assert.lengthOf(
        traceEvents.filter(({ name, ph }) => name === "add" && ph === "X"),
        isTimed ? 4 : 2,
      );
      for (const { ts, dur = 0 } of traceEvents) assert.isTrue(ts >= 0 && dur >= 0);
    });

    test("may be nested, and ends when its body throws", async (gpu) => {
      const x = gpu.zeros("f32", 1);
      const fills = ({ entries }) => entries.filter(({ kind }) => kind === "fill").length;
      const outer = await gpu.trace(() => (x.fill(1), gpu.trace(() => x.fill(2))));
      assert.deepEqual([fills(outer), fills(outer.result)], [2, 1]);
      await assertRejects(
        gpu.trace(() => x.fill("3")),
        "invalid-argument",
      );
      await assertRejects(gpu.trace(), "invalid-argument");
      assert.deepEqual((await gpu.trace(() => {})).entries, []);
    });
  });
}
