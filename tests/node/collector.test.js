import { describe, it } from "node:test";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { assert } from "chai";
import { assertContents } from "../support/index.js";
import { copyOf } from "../support/kernels.js";
import { DRY, nextTask, onRuntime, range } from "../support/runtimes.js";

setFlagsFromString("--expose-gc");
const gc = runInNewContext("gc");
const test = onRuntime(it, DRY);

/** Finalizers run in a later task, and a stale register may keep an object for one more round. */
async function collect() {
  for (let round = 0; round < 5; round++) {
    await nextTask();
    gc();
  }
  await nextTask();
}

describe("the garbage collector", () => {
  test("disposes forgotten handles and counts them, and no others", async (gpu) => {
    const kept = gpu.from([1]);
    range(3000, (index) => void (index % 3 ? gpu.from([index]) : gpu.from([index]).dispose()));
    gpu.scope(() => void gpu.from([1]));
    await collect();
    assert.include(gpu.stats(), { handles: 1, collected: 2000, bytesInUse: 4 });
    await assertContents(kept, [1]);
  });

  test("leaves an owner alone while a view of it lives", async (gpu) => {
    const view = (() => gpu.from([1, 2]).as("u8").view(4).as("f32"))();
    await collect();
    assert.equal(gpu.stats().collected, 0);
    await assertContents(view, [2]);
  });

  test("leaves a clone, and the results of work, when it takes the original", async (gpu) => {
    const [clone, copy] = (() => [gpu.from([1]).clone(), copyOf(gpu, gpu.from([2]))])();
    await collect();
    assert.deepEqual([gpu.stats().collected, clone.isUnique], [2, true]);
    await assertContents(clone, [1]);
    await assertContents(copy, [2]);
  });

  test("still watches a handle that came back from a rehearsal", async (gpu) => {
    await ((x) => gpu.rehearse(() => x.dispose()))(gpu.from([1]));
    await collect();
    assert.include(gpu.stats(), { handles: 0, collected: 1 });
  });

  test("does nothing once the runtime is disposed", async (gpu) => {
    gpu.from([1]);
    await nextTask();
    gpu.dispose();
    await collect();
    assert.equal(gpu.stats().collected, 0);
  });
});

// A dry read needs no task to resolve, so no finalizer runs in such a loop. Disposal alone must free the handle.
describe("the JS heap stays level in a dry loop that only ever awaits reads, with handles that are disposed", () => {
  const HANDLES = 100;
  const rounds = {
    "by a scope": (gpu, x) => (gpu.scope(() => void range(HANDLES, () => gpu.empty("f32", 1))), x.read()),
    "by the scope around the one that returned them": (gpu, x) => {
      gpu.scope(() => void gpu.scope(() => range(HANDLES, () => x.clone())));
      return x.read();
    },
    async "by hand after the read"(gpu, x) {
      const buffers = range(HANDLES, () => gpu.empty("f32", 1));
      await x.read();
      for (const buffer of buffers) buffer.dispose();
    },
  };
  for (const [how, round] of Object.entries(rounds)) {
    test(how, async (gpu) => {
      const x = gpu.from([1]);
      const heapAfter = async (count) => {
        for (let index = 0; index < count; index++) await round(gpu, x);
        gc();
        return process.memoryUsage().heapUsed;
      };
      const [before, after] = [await heapAfter(200), await heapAfter(1000)];
      assert.isBelow((after - before) / (1000 * HANDLES), 10, "bytes for each handle");
    });
  }
});
