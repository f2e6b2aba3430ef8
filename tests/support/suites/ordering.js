// Call order, recycled memory and the lock: where pooled runtimes give wrong data.
import { assert } from "chai";
import { assertContents, assertThrows } from "../index.js";
import { ADD, COPY, COUNT, SUM, add, copyOf } from "../kernels.js";
import { onRuntime, range, until, withRuntime } from "../runtimes.js";

/** Below and above what the parameter ring takes. */
const LENGTHS = [1, 300, 5000];
const OUT_OF_REACH = { flush: { lockedBuffers: Infinity, lockedBytes: Infinity } };

export function orderingSuite({ describe, it }, defaults) {
  const test = onRuntime(it, defaults);
  const filled = (length, value) => new Float32Array(length).fill(value);

  describe("call order", () => {
    test("an upload never overwrites a disposed input that recorded work still reads", async (gpu) => {
      await gpu.kernel(COPY).compile();
      for (const length of LENGTHS) {
        const copies = [1, 2].map((value) => gpu.scope(() => copyOf(gpu, gpu.from(filled(length, value)))));
        await assertContents(copies[0], filled(length, 1));
        await assertContents(copies[1], filled(length, 2));
      }
    });

    test("a write, a fill or a copy between two launches reaches only the second", async (gpu) => {
      await gpu.kernel(COPY).compile();
      const changes = [
        (x) => x.write(filled(x.length, 2)),
        (x) => x.fill(2),
        (x) => x.copyFrom(gpu.from(filled(x.length, 2))),
      ];
      for (const length of LENGTHS) {
        for (const change of changes) {
          const x = gpu.from(filled(length, 1));
          const before = copyOf(gpu, x);
          change(x);
          await assertContents(copyOf(gpu, x), filled(length, 2));
          await assertContents(before, filled(length, 1));
        }
      }
    });

    test("each launch of a batch sees its own plain values", { flush: { launches: Infinity } }, async (gpu) => {
      await gpu.kernel(ADD).compile();
      for (const count of [3, 5000]) {
        const x = gpu.zeros("f32", 1);
        for (let k = 1; k <= count; k++) add(gpu, x, k);
        await assertContents(x, [(count * (count + 1)) / 2]);
      }
    });

    test("an indirect launch keeps its counts when they are disposed or overwritten", async (gpu) => {
      await gpu.kernel(COUNT).compile();
      for (const change of [(it) => (it.dispose(), gpu.from([9, 9, 9], "u32")), (it) => it.write([9, 9, 9])]) {
        const [groups, counts] = [gpu.zeros("u32", 1), gpu.from([2, 3, 1], "u32")];
        gpu.kernel(COUNT).launch({ groups }, { indirectWorkgroups: counts });
        change(counts);
        await assertContents(groups, [6]);
      }
    });

    test("300 uploads with no launch each hold their own data", async (gpu) => {
      const buffers = range(300, (index) => gpu.from([index, -index - 1]));
      await Promise.all(buffers.map((buffer, index) => assertContents(buffer, [index, -index - 1])));
    });

    test("100 reads under way, awaited in reverse, each get and keep the contents at their call", async (gpu) => {
      const x = gpu.empty("f32", 4);
      const reads = range(100, (index) => (x.fill(index), x.read()));
      const results = [];
      for (const read of reads.reverse()) results.unshift(await read);
      await x.read();
      assert.deepEqual(
        results,
        range(100, (index) => filled(4, index)),
      );
    });

    test("a read survives the disposal of its buffer, a trim and the reuse of its memory", async (gpu) => {
      const x = gpu.from([1, 2, 3]);
      const read = x.read();
      x.dispose();
      gpu.from([7, 7, 7]).dispose();
      gpu.trim();
      assert.deepEqual([...(await read)], [1, 2, 3]);
    });

    test("a read of several staging pieces holds the contents at its call throughout", async (gpu) => {
      const data = Uint32Array.from({ length: (9 << 18) + 3 }, (_, index) => index);
      const x = gpu.from(data);
      const read = x.read();
      x.fill(0);
      gpu.flush();
      assert.isTrue((await read).every((value, index) => value === index));
    });

    test("zeros on recycled memory are zero, whatever uses them first", async (gpu) => {
      const firstUses = [
        (x) => x,
        (x) => copyOf(gpu, x),
        (x) => (add(gpu, x, 0), x),
        (x) => (x.copyFrom(x), x),
        (x) => (x.view(8, 8).fill(0), x),
      ];
      for (const use of firstUses) {
        for (const isSubmitted of [false, true]) {
          gpu.scope(() => gpu.empty("f32", 1024).fill(7));
          if (isSubmitted) gpu.flush();
          await assertContents(use(gpu.zeros("f32", 1024)), filled(1024, 0));
        }
      }
    });

    test("a write to part of recycled zeros leaves zeros around it", async (gpu) => {
      for (const length of LENGTHS) {
        gpu.scope(() => gpu.empty("f32", length + 4).fill(7));
        const x = gpu.zeros("f32", length + 4);
        x.write(filled(length, 5), 2);
        await assertContents(x, [0, 0, ...filled(length, 5), 0, 0]);
      }
    });

    test("one buffer may be read twice, and an aliased launch leaves those around it alone", async (gpu) => {
      const sum = gpu.kernel(SUM, { entryPoint: "sum" });
      const [x, out] = [gpu.from([1, 2]), gpu.empty("f32", 2)];
      sum.launch({ a: x, b: x, out }, { threads: 2 });
      for (const alias of [x, x.clone(), x.view(1), x.as("u8").as("f32")]) {
        assertThrows(() => sum.launch({ a: x, b: out, out: alias }, { threads: 2 }), "aliasing", /"out".*"a"/);
      }
      add(gpu, out, 10);
      await assertContents(out, [12, 14]);
      await assertContents(x, [1, 2]);
    });

    it("a second runtime works after the first is disposed", async () => {
      for (let round = 0; round < 2; round++) {
        await withRuntime(defaults, async (gpu) => {
          const out = gpu.empty("f32", 2);
          gpu.kernel(SUM, { entryPoint: "twice" }).launch({ a: gpu.from([1, 2]), out }, { threads: 2 });
          await assertContents(out, [2, 4]);
        });
      }
    });
  });

  describe("the pool and the lock", () => {
    test("reserved bytes stay level over 10,000 rounds of upload, copy and dispose", async (gpu) => {
      const [target, data] = [gpu.empty("f32", 1024), filled(1024, 3)];
      const rounds = (count) => {
        for (let round = 0; round < count; round++) gpu.scope(() => target.copyFrom(gpu.from(data)));
        return gpu.stats();
      };
      const [early, late] = [rounds(1000), rounds(9000)];
      assert.equal(late.peakBytesReserved, early.peakBytesReserved);
      assert.equal(late.launches, 0);
      assert.isAbove(late.flushes.lockedBuffers + late.flushes.lockedBytes, 0);
      await assertContents(target, data);
    });

    test("they do not with both lock thresholds out of reach", OUT_OF_REACH, (gpu) => {
      const target = gpu.empty("f32", 1024);
      for (let round = 0; round < 1000; round++) gpu.scope(() => target.copyFrom(gpu.from(filled(1024, 3))));
      assert.isAbove(gpu.stats().bytesReserved, 1000 * 4096);
    });

    test("allocations that nothing uses take no GPU buffer", (gpu) => {
      for (let index = 0; index < 10_000; index++) gpu[index % 2 ? "empty" : "zeros"]("f32", 1000).keep();
      assert.include(gpu.stats(), { buffersCreated: 0, bytesReserved: 0, bytesInUse: 4e7, handles: 10_000 });
    });

    test("a steady loop creates no buffer, bind group or pipeline", async (gpu) => {
      let x = gpu.from(range(100));
      const created = async () => {
        for (let step = 0; step < 600; step++) {
          const next = copyOf(gpu, x);
          x.dispose();
          x = next;
        }
        await assertContents(x, range(100));
        const { buffersCreated, bindGroupsCreated, pipelinesCompiled } = gpu.stats();
        return { buffersCreated, bindGroupsCreated, pipelinesCompiled };
      };
      assert.deepEqual(await created(), await created());
    });

    test("one buffer that keeps growing reserves at most six times its final size", (gpu) => {
      let length = 1000;
      for (; length < 1e6; length = Math.ceil(length * 1.03)) gpu.scope(() => gpu.empty("f32", length).fill(0));
      assert.isAtMost(gpu.stats().peakBytesReserved, 6 * 4 * length);
    });

    const thresholds = { launches: 4, lockedBuffers: 5, lockedBytes: 5 * 1024 };
    for (const [cause, threshold] of Object.entries(thresholds)) {
      test(`the threshold ${cause} submits when it is reached`, { flush: { [cause]: threshold } }, async (gpu) => {
        await gpu.kernel(COPY).compile();
        const x = gpu.zeros("f32", 256);
        range(3, () => copyOf(gpu, x).keep());
        assert.include(gpu.stats(), { submits: 0, lockedBuffers: 4, lockedBytes: 4096 });
        copyOf(gpu, x).keep();
        assert.include(gpu.stats(), { submits: 1, lockedBuffers: 0, lockedBytes: 0 });
        assert.equal(gpu.stats().flushes[cause], 1);
      });
    }

    test("recorded work is submitted in a later task, with no call from the app", async (gpu) => {
      add(gpu, gpu.zeros("f32", 1), 1);
      await Promise.resolve();
      assert.equal(gpu.properties.pendingLaunches, 1);
      await until(() => gpu.properties.pendingLaunches === 0);
    });

    test("trim submits, and gives back all but what is in use", async (gpu) => {
      const kept = gpu.scope(() => copyOf(gpu, copyOf(gpu, gpu.from(range(64)))));
      await kept.read();
      gpu.scope(() => void copyOf(gpu, kept));
      gpu.trim();
      assert.include(gpu.stats(), { bytesReserved: 256, lockedBuffers: 0 });
      await assertContents(kept, range(64));
    });
  });

  describe("memoryLimit", () => {
    const options = { memoryLimit: 8192 };

    test("refuses the call that first needs more, changes nothing, and still reads", options, async (gpu) => {
      const [x, y, late] = [gpu.from(filled(1024, 1)), gpu.from(filled(1024, 2)), gpu.zeros("f32", 1024)];
      const needs = [
        () => gpu.from([1]),
        () => late.fill(1),
        () => late.copyFrom(x),
        () => x.copyFrom(x.view(1)),
        () => add(gpu, late, 1),
        () => add(gpu, x.view(1), 1),
      ];
      for (const need of needs) assertThrows(need, "out-of-memory", /8192/);
      assert.include(gpu.stats(), { handles: 3, launches: 0, bytesReserved: 8192 });
      await assertContents(x, filled(1024, 1));
      await assertContents(late, filled(1024, 0));
      y.dispose();
      add(gpu, late, 1);
      await assertContents(late, filled(1024, 1));
    });

    test("makes room from locked and idle buffers of other sizes", options, async (gpu) => {
      const total = gpu.zeros("f32", 1);
      for (let length = 100; length < 1700; length += 37) {
        gpu.scope(() => total.copyFrom(gpu.from(filled(length, length)).view(0, 1)));
        assert.isAtMost(
          gpu.poolBuffers().reduce((bytes, buffer) => bytes + buffer.byteLength, 0),
          8192,
        );
      }
      await assertContents(total, [1691]);
    });
  });
}
