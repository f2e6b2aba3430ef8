// Each scenario gets a worker, so that it starts from new wasm memory and sees no other test's timers.
import { assert } from "chai";
import { createRuntime } from "sluice-gpu";
import { wasmMemoryBytes } from "sluice-gpu/testing";
import { assertContents, assertRejects } from "../support/index.js";
import { STAND_INS } from "../support/kernels.js";
import { Ledger } from "./lifetimes/ledger.js";
import { ADD, drawThroughGraph, requestDevice, runSideBySide } from "./lifetimes/workload.js";

const WARM_UP_ROUNDS = 5;
/** A round with a graph takes several times as long. */
const ROUNDS_PER_GRAPH = 4;
const NOTHING_OPEN = { resources: 0, listeners: 0, timers: 0 };

/** @param {number} ms */
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** @param {WeakRef<object>[]} references @returns {Promise<string[]>} what garbage collection leaves of them */
async function survivorsOf(references) {
  const survivors = () =>
    references.filter((reference) => reference.deref()).map((reference) => String(reference.deref()));
  for (let attempt = 0; attempt < 100 && survivors().length > 0; attempt++) {
    // A reference that was looked at is kept until the task ends.
    await sleep(20);
    // Only Chromium has `gc`. Elsewhere, pressure must do.
    // From a task of its own, because Blink keeps whatever a stale word on the stack points to.
    if (globalThis.gc) await globalThis.gc({ type: "major", execution: "async" });
    else Array.from({ length: 8 }, () => new ArrayBuffer(32 << 20));
    await sleep(20);
  }
  return survivors();
}

/**
 * Ends with a buffer owned, another exposed, a launch recorded, and a read and a load under way. Some rounds also leave
 * a texture wrapped, and a graph's launch recorded.
 * @param {object} options @param {number} number
 */
async function round(options, number) {
  const gpu = await createRuntime(options);
  const x = gpu.from([1, 2, 3], "u32");
  const add = () => gpu.kernel(ADD).launch({ amount: 10, x }, { threads: 3 });
  gpu.from([1, 2, 3, 4, 5]).dispose();
  await gpu.trace(add);
  await assertContents(x, [11, 12, 13]);
  if (gpu.device) gpu.zeros("f32", 4).expose();
  const { graph, appTexture } = number % ROUNDS_PER_GRAPH === 0 ? await drawThroughGraph(gpu, 5) : {};
  const unfinished = [x.read(), gpu.load(new Uint8Array(8), "u8")];
  add();
  graph?.launch();
  gpu.dispose();
  appTexture?.destroy();
  await Promise.all(unfinished.map((work) => assertRejects(work, "disposed")));
}

/** @param {object} options @param {number} rounds */
async function assertRoundsLeaveNothing(options, rounds) {
  const ledger = new Ledger();
  for (let done = 0; done < WARM_UP_ROUNDS; done++) await round(options, done);
  const wasmBytes = wasmMemoryBytes();
  for (let done = 0; done < rounds; done++) await round(options, done);
  assert.equal(ledger.open.timers, 0, "timers, at once");
  await options.device?.queue.onSubmittedWorkDone();
  await sleep(100);

  assert.deepEqual(ledger.open, NOTHING_OPEN);
  assert.equal(wasmMemoryBytes(), wasmBytes, "wasm memory");
  if (options.backend !== "dry") assert.isAbove(ledger.made.length, rounds, "the ledger saw the work");
  assert.deepEqual(await survivorsOf(ledger.made), []);
}

const scenarios = {
  sideBySide: runSideBySide,
  roundsOnOneDevice: async (rounds) => assertRoundsLeaveNothing({ device: await requestDevice() }, rounds),
  roundsOnOwnDevices: (rounds) => assertRoundsLeaveNothing({}, rounds),
  dryRounds(rounds) {
    const standIns = { ...STAND_INS, add: ({ amount, x }) => x.set(x.map((value) => value + amount)) };
    return assertRoundsLeaveNothing({ backend: "dry", standIns }, rounds);
  },

  async forgotten() {
    const device = await requestDevice();
    const ledger = new Ledger();
    async function useAndForget(options) {
      const gpu = await createRuntime(options);
      const x = gpu.from([1], "u32");
      gpu.kernel(ADD).launch({ amount: 1, x }, { threads: 1 });
      await assertContents(x, [2]);
      const { graph, handles } = await drawThroughGraph(gpu, 1);
      return [gpu, x, graph, ...handles, ...(options.device ? [] : [gpu.device])].map((object) => new WeakRef(object));
    }
    const references = [...(await useAndForget({ device })), ...(await useAndForget({}))];
    assert.deepEqual(await survivorsOf([...references, ...ledger.made]), []);
    // The shared device was alive throughout.
    device.destroy();
  },
};

onmessage = ({ data: [name, argument] }) =>
  scenarios[name](argument).then(
    () => postMessage(null),
    (error) => postMessage(`${error}\n${JSON.stringify(error.actual)?.slice(0, 300)}\n${error.stack}`),
  );
onunhandledrejection = ({ reason }) => postMessage(`unhandled rejection: ${reason}`);
