import { assert } from "chai";
import { createRuntime } from "sluice-gpu";
import { holdingBack, withPatch } from "../support/faults.js";
import { assertContents, assertRejects } from "../support/index.js";
import { BROKEN, copyOf } from "../support/kernels.js";
import { WEBGPU, onRuntime, until } from "../support/runtimes.js";

const IS_FIREFOX = navigator.userAgent.includes("Firefox");
const LOW = { latency: "low" };
const test = onRuntime(it, WEBGPU);

const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Counts the empty submits from now on. */
function countNudges({ queue }) {
  const nudges = { count: 0 };
  const submit = queue.submit.bind(queue);
  queue.submit = (commands) => {
    if (commands.length === 0) nudges.count++;
    submit(commands);
  };
  return nudges;
}

describe("waiting for the GPU", () => {
  test("by default, goes on nudging only in Firefox, which would otherwise look every 100 ms", async (gpu) => {
    const x = gpu.from([1, 2, 3, 4]);
    await gpu.sync();
    const nudges = countNudges(gpu.device);
    await holdingBack(GPUBuffer.prototype, "mapAsync", async (answer) => {
      const read = assertContents(x, [1, 2, 3, 4]);
      await (IS_FIREFOX ? until(() => nudges.count > 4) : sleep(30));
      answer();
      await read;
    });
    assert.equal(nudges.count > 4, IS_FIREFOX);
  });

  for (const [name, prototype, method, wait] of [
    ["a read", GPUBuffer.prototype, "mapAsync", (_, x) => assertContents(x, [1, 2])],
    ["sync", GPUQueue.prototype, "onSubmittedWorkDone", (gpu) => gpu.sync()],
  ]) {
    test(`with low latency, nudges while ${name} waits, lets timers run, and then stops`, LOW, async (gpu) => {
      const x = gpu.from([1, 2]);
      await gpu.sync();
      const nudges = countNudges(gpu.device);
      await holdingBack(prototype, method, async (answer) => {
        const waiting = wait(gpu, x);
        await until(() => nudges.count > 4);
        answer();
        await waiting;
      });
      const atTheEnd = nudges.count;
      await sleep(20);
      assert.equal(nudges.count, atTheEnd);
    });
  }

  test("with low latency, a long wait stops asking, even where the clock is faked", LOW, async (gpu) => {
    const x = gpu.from([1, 2]);
    await gpu.sync();
    // Firefox's slow nudges go on, but only quick ones have an error scope.
    let questions = 0;
    const counted = (original) => (questions++, original());
    const waitLong = async (answer) => {
      const read = assertContents(x, [1, 2]);
      let before;
      do {
        before = questions;
        await sleep(100);
      } while (questions > before || questions < 100);
      answer();
      await read;
    };
    await withPatch(gpu.device, "popErrorScope", counted, () =>
      withPatch(performance, "now", Number, () => holdingBack(GPUBuffer.prototype, "mapAsync", waitLong)),
    );
    assert.isBelow(questions, 1000);
  });

  test("with low latency, failures still reach a read and sync", LOW, async (gpu) => {
    const [src, dst] = [gpu.from([1]), gpu.zeros("f32", 1)];
    gpu.kernel(BROKEN).launch({ src, dst }, { threads: 1 });
    await assertRejects(dst.read(), "compile");
    gpu.kernel(`${BROKEN} `).launch({ src, dst }, { threads: 1 });
    await assertRejects(gpu.sync(), "compile");
    await assertContents(copyOf(gpu, src), [1]);
  });

  test("with low latency, dispose ends the nudges of a wait under way", LOW, async (gpu) => {
    const x = gpu.from([1, 2]);
    await gpu.sync();
    const nudges = countNudges(gpu.device);
    const read = x.read();
    gpu.dispose();
    const atDisposal = nudges.count;
    await assertRejects(read, "disposed");
    await sleep(20);
    assert.equal(nudges.count, atDisposal);
  });

  it("refuses an unknown latency", async () => {
    await assertRejects(createRuntime({ latency: "lowest" }), "invalid-argument", /latency/);
  });
});

describe("throttle on a device", () => {
  test("waits for the work from before the previous call, and for no later work", LOW, async (gpu) => {
    const x = gpu.from([1]);
    const nudges = countNudges(gpu.device);
    await holdingBack(GPUQueue.prototype, "onSubmittedWorkDone", async (answer) => {
      x.fill(2);
      await gpu.throttle();
      const second = gpu.throttle().then(() => "resolved");
      assert.equal(await Promise.race([second, sleep(30)]), undefined);
      assert.equal(nudges.count > 0, IS_FIREFOX);
      answer();
      await second;
    });
    await holdingBack(GPUQueue.prototype, "onSubmittedWorkDone", async (answer) => {
      x.fill(3);
      await gpu.throttle();
      assert.equal(gpu.stats().submitsInFlight, 1);
      answer();
    });
  });

  test("leaves failures to sync, and rejects for a lost device", async (gpu) => {
    gpu.kernel(BROKEN).launch({ src: gpu.from([1]), dst: gpu.zeros("f32", 1) }, { threads: 1 });
    for (let frame = 0; frame < 3; frame++) await gpu.throttle();
    await assertRejects(gpu.sync(), "compile");
    gpu.device.destroy();
    await gpu.lost;
    await assertRejects(gpu.throttle(), "device-lost");
  });
});

describe("the figures for work in flight", () => {
  test("cost a burst of submits one question to the browser, and a read none", async (gpu) => {
    const x = gpu.from([1]);
    await gpu.sync();
    let questions = 0;
    const counted = (original) => (questions++, original());
    await withPatch(gpu.device.queue, "onSubmittedWorkDone", counted, async () => {
      await x.read();
      assert.equal(questions, 0);
      for (let value = 0; value < 50; value++) {
        x.fill(value);
        gpu.flush();
      }
      assert.equal(questions, 1);
    });
  });

  test("ask no second question where a wait will tell, so that none outlasts it", async (gpu) => {
    const x = gpu.zeros("f32", 1);
    let questions = 0;
    const counted = (original) => (questions++, original());
    await withPatch(gpu.device.queue, "onSubmittedWorkDone", counted, async () => {
      for (const value of [1, 2]) {
        x.fill(value);
        gpu.flush();
      }
      await assertContents(x, [2]);
      assert.deepEqual([questions, gpu.stats().submitsInFlight], [1, 0]);
    });
  });
});
