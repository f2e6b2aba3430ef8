import { assert } from "chai";
import { createRuntime } from "sluice-gpu";
import { withPatch } from "../support/faults.js";
import { assertContents, assertRejects } from "../support/index.js";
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

/** Runs `body` while the device's answers to `method` are held back. `body` gets the function that lets them go. */
function holdingBack(prototype, method, body) {
  const { promise, resolve } = Promise.withResolvers();
  const late = (original, ...args) => original(...args).then(() => promise);
  return withPatch(prototype, method, late, () => body(resolve));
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
    let messages = 0;
    const counted = (original, message) => (messages++, original(message));
    const waitLong = async (answer) => {
      const read = assertContents(x, [1, 2]);
      let before;
      do {
        before = messages;
        await sleep(30);
      } while (messages > before);
      answer();
      await read;
    };
    await withPatch(MessagePort.prototype, "postMessage", counted, () =>
      withPatch(performance, "now", Number, () => holdingBack(GPUBuffer.prototype, "mapAsync", waitLong)),
    );
    assert.isAbove(messages, 1);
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
