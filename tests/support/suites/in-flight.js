// When work goes to the GPU with low latency, the figures for work in flight, and `throttle`.
import { assert } from "chai";
import { assertContents, assertRejects } from "../index.js";
import { add } from "../kernels.js";
import { onRuntime, range, until } from "../runtimes.js";

const FRAME = new Float32Array(16_384);

function inFlight(gpu) {
  const { submitsInFlight, bytesInFlight } = gpu.stats();
  return [submitsInFlight, bytesInFlight];
}

/** Makes one submit for each frame, with `FRAME`'s bytes. */
function submitFrames(gpu, x, count) {
  for (let frame = 0; frame < count; frame++) {
    x.write(FRAME);
    gpu.flush();
  }
}

export function inFlightSuite({ describe, it }, defaults) {
  const test = onRuntime(it, defaults);

  describe("low latency", () => {
    test("starts a job with short batches, plain or as a graph", { latency: "low" }, async (gpu) => {
      const x = gpu.zeros("f32", 1);
      const body = () => range(60, () => add(gpu, x, 1));
      await gpu.rehearse(body);
      const graph = gpu.capture(body);
      for (const [round, job] of [body, () => graph.launch()].entries()) {
        const { submits } = gpu.stats();
        job();
        // Batches of 16 and 32 have gone.
        assert.include(gpu.stats(), { submits: submits + 2, pendingLaunches: 12 });
        await assertContents(x, [60 * (round + 1)]);
      }
    });
  });

  describe("work in flight", () => {
    for (const [name, wait] of [
      ["sync", (gpu) => gpu.sync()],
      ["a read", (_, x) => x.read()],
      ["time alone", (gpu) => until(() => gpu.stats().submitsInFlight === 0)],
    ]) {
      test(`is counted from its submit until ${name} shows that it has ended`, async (gpu) => {
        const x = gpu.from(FRAME);
        assert.deepEqual(inFlight(gpu), [0, 0]);
        gpu.flush();
        submitFrames(gpu, x, 9);
        assert.deepEqual(inFlight(gpu), [10, 10 * FRAME.byteLength]);
        await wait(gpu, x);
        assert.deepEqual(inFlight(gpu), [0, 0]);
      });
    }

    test("includes small writes that are recorded in order, and what a read of nothing submits", async (gpu) => {
      const x = gpu.zeros("f32", 4);
      x.fill(1);
      x.write([1, 2, 3, 4]);
      const read = gpu.zeros("f32", 1).read();
      assert.deepEqual(inFlight(gpu), [1, 16]);
      await read;
      await until(() => gpu.stats().submitsInFlight === 0);
    });

    test("is not ended by a wait that began before it", async (gpu) => {
      const x = gpu.from(FRAME);
      await gpu.sync();
      const read = x.read();
      submitFrames(gpu, x, 3);
      assert.deepEqual(inFlight(gpu), [4, 3 * FRAME.byteLength]);
      await read;
      assert.isAtMost(gpu.stats().submitsInFlight, 3);
    });

    test("is none on a new device, and after dispose", async (gpu) => {
      submitFrames(gpu, gpu.from(FRAME), 3);
      await gpu.recover();
      assert.deepEqual(inFlight(gpu), [0, 0]);
      submitFrames(gpu, gpu.from(FRAME), 3);
      gpu.dispose();
      assert.deepEqual(inFlight(gpu), [0, 0]);
    });
  });

  describe("throttle", () => {
    test("submits, and keeps at most the latest frame in flight", async (gpu) => {
      const x = gpu.zeros("f32", FRAME.length);
      for (let frame = 0; frame < 20; frame++) {
        x.write(FRAME);
        add(gpu, x, frame);
        const throttled = gpu.throttle();
        assert.equal(gpu.stats().pendingLaunches, 0);
        await throttled;
        assert.isAtMost(gpu.stats().bytesInFlight, FRAME.byteLength);
      }
      await assertContents(x.view(0, 1), [19]);
    });

    test("serves several callers, works on a new device, and rejects once the runtime is disposed", async (gpu) => {
      await Promise.all([gpu.throttle(), gpu.throttle(), gpu.throttle()]);
      await gpu.recover();
      await gpu.throttle();
      const waiting = gpu.throttle();
      gpu.dispose();
      await assertRejects(waiting, "disposed");
      await assertRejects(gpu.throttle(), "disposed");
    });
  });
}
