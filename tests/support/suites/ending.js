// Disposal and recovery, as far as they hold on every backend.
import { assert } from "chai";
import { assertContents, assertRejects, assertThrows } from "../index.js";
import { ADD, COPY, add, copyOf } from "../kernels.js";
import { onRuntime } from "../runtimes.js";

export function adder(gpu) {
  const run = (parts, { x }) => Array.from({ length: parts }, () => add(gpu, x, 4 / parts)).length;
  return gpu.tunable({ name: "adder", configs: [1, 2, 4], run });
}

/** One of each kind of promise. */
export function startEverything(gpu, x) {
  const promises = [
    x.read(),
    gpu.sync(),
    gpu.kernel(`${COPY} // ${gpu.stats().pipelinesCompiled}`).compile(),
    adder(gpu).tune({ x }, { force: true }),
    gpu.rehearse(() => adder(gpu).run({ x }), { tune: { force: true } }),
    gpu.trace(() => add(gpu, x, 1)),
  ];
  return { rejectWith: (code) => Promise.all(promises.map((promise) => assertRejects(promise, code))) };
}

export async function assertNewWorkFails(gpu, x, code) {
  const calls = [() => gpu.from([1]), () => gpu.zeros("u8", 1), () => gpu.flush(), () => gpu.kernel(ADD)];
  for (const call of [...calls, () => x.fill(1), () => x.clone()]) assertThrows(call, code);
  for (const promise of [x.read(), gpu.sync(), gpu.rehearse(() => {}), gpu.trace(() => {})]) {
    await assertRejects(promise, code);
  }
}

export function endingSuite({ describe, it }, defaults) {
  const test = onRuntime(it, defaults);

  describe("dispose", () => {
    test("rejects the work under way and all that follows, and frees everything", async (gpu) => {
      const [x, kernel] = [gpu.from([1]), gpu.kernel(ADD)];
      const work = startEverything(gpu, x);
      add(gpu, x, 1);
      gpu.dispose();
      await work.rejectWith("disposed");
      await assertNewWorkFails(gpu, x, "disposed");
      await assertRejects(gpu.recover(), "disposed");
      assertThrows(() => kernel.launch({ k: 1, x }, { threads: 1 }), "disposed");
      assert.equal((await gpu.lost).reason, "disposed");
      for (const harmless of [() => x.dispose(), () => x.keep(), () => gpu.trim(), () => gpu.dispose()]) harmless();
      assert.deepEqual([gpu.isDisposed, x.isDisposed, gpu.liveBuffers()], [true, true, []]);
      assert.include(gpu.stats(), { handles: 0, bytesInUse: 0, bytesReserved: 0, lockedBuffers: 0 });
    });

    const callers = {
      "a rehearsal": (gpu, x, end) => gpu.rehearse(() => (copyOf(gpu, x), end()), { tune: true }),
      "a trace": (gpu, x, end) => gpu.trace(() => (add(gpu, x, 1), end())),
      "a tunable's run": async (gpu, x, end) =>
        gpu.tunable({ name: "t", configs: [1, 2], run: () => (copyOf(gpu, x), end()) }).run(),
      "a tuned run": (gpu, x, end) =>
        gpu.tunable({ name: "t", configs: [1, 2], run: () => (copyOf(gpu, x), end()) }).tune(),
      "a progress callback": (gpu, x, end) => adder(gpu).tune({ x }, { onProgress: end }),
      "a scope": async (gpu, x, end) => gpu.scope(() => (copyOf(gpu, x), end(), x)).read(),
    };
    for (const [place, call] of Object.entries(callers)) {
      test(`may be called inside ${place}`, async (gpu) => {
        const end = () => gpu.dispose();
        await assertRejects(call(gpu, gpu.from([1]), end), "disposed");
      });
    }
  });

  describe("recover", () => {
    test("moves a working runtime too: kernels and tunables go on, and old buffers do not", async (gpu) => {
      const [old, kernel, tunable] = [gpu.from([1]), gpu.kernel(ADD), adder(gpu)];
      await tunable.tune({ x: old });
      const { properties, lost } = gpu;
      await Promise.all([gpu.recover(), gpu.recover()]);
      assert.equal((await lost).reason, "replaced");
      assert.deepEqual([properties.isLost, gpu.properties.isLost, gpu.lost === lost], [true, false, false]);
      const x = gpu.from([1]);
      kernel.launch({ k: 2, x }, { threads: 1 });
      tunable.run({ x });
      await assertContents(x, [7]);
      assertThrows(() => x.copyFrom(old), "device-lost");
      await assertRejects(old.read(), "device-lost");
      old.dispose();
      assert.include(gpu.stats(), { handles: 1, bytesInUse: 4 });
    });

    test("rejects when the runtime is disposed meanwhile", async (gpu) => {
      const recovery = gpu.recover();
      gpu.dispose();
      await assertRejects(recovery, "disposed");
    });

    test("refuses bad options, and leaves the device as it is", async (gpu) => {
      const x = gpu.from([1]);
      for (const options of [{ devise: gpu.device ?? {} }, gpu.device ?? 5]) {
        await assertRejects(gpu.recover(options), "invalid-argument");
      }
      await assertContents(x, [1]);
    });
  });
}
