import { assert } from "chai";
import { createRuntime } from "sluice-gpu";
import { assertContents, assertThrows } from "../support/index.js";
import { accumulate, ADD, requestDevice, runSideBySide } from "./lifetimes/workload.js";

/** Runs one of the scenarios of lifetimes.worker.js. @param {string} scenario @param {number} [argument] */
function inWorker(scenario, argument) {
  const worker = new Worker(new URL("./lifetimes.worker.js", import.meta.url), { type: "module" });
  return new Promise((resolve, reject) => {
    worker.onmessage = ({ data: failure }) => (failure ? reject(new Error(failure)) : resolve());
    worker.onerror = (event) => reject(new Error(event.message));
    worker.postMessage([scenario, argument]);
  }).finally(() => worker.terminate());
}

describe("runtimes side by side", () => {
  it("keep their work, failures and counts apart, in the page and in three workers at once", () =>
    Promise.all([runSideBySide(1), ...[2, 3, 4].map((seed) => inWorker("sideBySide", seed))]));

  it("refuse each other's buffers, and share data on one device through expose and copyFrom", async () => {
    const device = await requestDevice();
    const [first, second] = await Promise.all([{ device }, { device }].map(createRuntime));
    const theirs = first.from([1, 2, 3], "u32");
    const launch = () => second.kernel(ADD).launch({ amount: 1, x: theirs }, { threads: 3 });
    assertThrows(launch, "invalid-argument", /another runtime/);

    const { buffer, offset, size } = theirs.expose();
    const ours = second.empty("u32", buffer.size / 4);
    ours.copyFrom(buffer);
    first.dispose();
    await assertContents(ours.view(offset / 4, size / 4), [1, 2, 3]);
    second.dispose();
    device.destroy();
  });

  it("all hear of the loss of a shared device, and leave a runtime on another working", async () => {
    const device = await requestDevice();
    const [apart, ...sharing] = await Promise.all([{}, { device }, { device }].map(createRuntime));
    device.destroy();
    for (const gpu of sharing) assert.equal((await gpu.lost).reason, "destroyed");
    await accumulate(apart, 7);
    for (const gpu of [apart, ...sharing]) gpu.dispose();
  });

  it("leave navigator.gpu as it was", async () => {
    const before = navigator.gpu;
    (await createRuntime()).dispose();
    assert.strictEqual(navigator.gpu, before);
    assert.notOwnProperty(navigator, "gpu");
  });
});

describe("a runtime's end", () => {
  it("leaves no GPU object, listener, timer or wasm memory after 200 rounds on one device", () =>
    inWorker("roundsOnOneDevice", 200));

  it("leaves none after 20 rounds that each have a device", () => inWorker("roundsOnOwnDevices", 20));

  // So many that a leak of a few dozen bytes a round would outgrow a page of wasm memory.
  it("leaves none after 3,000 dry rounds", () => inWorker("dryRounds", 3000));

  it("comes by garbage collection if the app forgets it", () => inWorker("forgotten"));
});
