// An exception that passes through the wasm ends that runtime's device, as a loss would, and nothing else.
import { assert } from "chai";
import { assertContents, assertRejects, assertThrows } from "../index.js";
import { ADD, add, copyOf } from "../kernels.js";
import { nextTask, onRuntime, withRuntime } from "../runtimes.js";
import { adder, assertNewWorkFails } from "./ending.js";

/** What an app holds from before a crash. */
export const belongingsOf = (gpu) => ({ x: gpu.from([1, 2]), kernel: gpu.kernel(ADD), tunable: adder(gpu) });

export async function assertWorks(gpu, { kernel, tunable }) {
  const fresh = gpu.from([1]);
  kernel.launch({ k: 2, x: fresh }, { threads: 1 });
  tunable.run({ x: fresh });
  await assertContents(copyOf(gpu, fresh), [7]);
}

/** @param {object} [options] for `recover` */
export async function assertLostAndRecovers(gpu, belongings, options) {
  const { x } = belongings;
  assert.isString((await gpu.lost).message);
  assert.isTrue(gpu.properties.isLost);
  await assertNewWorkFails(gpu, x, "device-lost");
  // The timers that were set before the crash must not throw when they fire.
  await nextTask();

  await gpu.recover(options);
  assert.isFalse(gpu.properties.isLost);
  await assertWorks(gpu, belongings);
  // These new buffers must not be mistaken for the old one, nor be disposed with it.
  const fresh = [3, 4, 5].map((value) => gpu.from([value, value]));
  assertThrows(() => add(gpu, x, 1), "device-lost");
  assertThrows(() => fresh[0].copyFrom(x), "device-lost");
  await assertRejects(x.read(), "device-lost");
  x.dispose();
  for (const [index, buffer] of fresh.entries()) await assertContents(buffer, [3 + index, 3 + index]);
}

/** For an exception that may have come before the wasm was entered, and then has done no harm. */
export async function assertUnharmedOrRecovers(gpu, belongings, options) {
  const outcome = await belongings.x.read().catch((error) => error);
  if (outcome.code === "device-lost") return assertLostAndRecovers(gpu, belongings, options);
  assert.deepEqual(outcome, Float32Array.of(1, 2));
  await assertWorks(gpu, belongings);
}

/** Firefox calls it an InternalError. */
const isOverflow = (error) => ["RangeError", "InternalError"].includes(error.name) || error.code === "device-lost";

/** Calls `step` with no stack left, and then with more and more, so that it overflows at each depth of its own. */
export function overflowInside(step) {
  const errors = [];
  let isOver = false;
  (function descend() {
    try {
      descend();
    } catch {
      // This is the end of the stack.
    }
    if (isOver) return;
    try {
      step();
      isOver = true;
    } catch (error) {
      errors[errors.length] = error;
      isOver = error.code === "device-lost";
    }
  })();
  assert.isNotEmpty(errors);
  assert.deepEqual(errors.filter((error) => !isOverflow(error)).map(String), []);
}

export function crashesSuite({ describe, it }, defaults) {
  const test = onRuntime(it, defaults);

  describe("a stack overflow", () => {
    const steps = {
      "a launch": (gpu, y) => add(gpu, y, 1),
      elementwise: (gpu, y) => gpu.elementwise("y += 1;", { y }),
      "an upload": (gpu) => gpu.from([1, 2, 3]),
      "a scope": (gpu, y) => gpu.scope(() => void copyOf(gpu, y)),
      "a tunable": (gpu, y, { tunable }) => tunable.run({ x: y }),
      "a submit": (gpu, y) => (y.fill(1), gpu.flush()),
    };
    for (const [place, step] of Object.entries(steps)) {
      test(`inside ${place} leaves a runtime that works or recovers, and others alone`, (gpu) =>
        withRuntime({ backend: "dry" }, async (other) => {
          const [belongings, y, bystander] = [belongingsOf(gpu), gpu.zeros("f32", 1), other.from([9])];
          // Compiling a function takes far more stack than running it, so a first call would overflow only there.
          step(gpu, y, belongings);
          overflowInside(() => step(gpu, y, belongings));
          await assertUnharmedOrRecovers(gpu, belongings);
          await assertContents(bystander, [9]);
        }));
    }

    function runAway(gpu) {
      const y = gpu.zeros("f32", 1);
      const recur = () => (gpu.elementwise("y += 1;", { y }), recur(), y);
      assert.isTrue(isOverflow(assert.throws(recur)));
    }

    test("of runaway recursion leaves a runtime that works or recovers", async (gpu) => {
      const belongings = belongingsOf(gpu);
      runAway(gpu);
      await assertUnharmedOrRecovers(gpu, belongings);
    });

    test("of runaway recursion leaves a runtime that can be disposed at once", async (gpu) => {
      const x = gpu.from([1]);
      const read = x.read().then(
        () => "resolved",
        ({ code }) => code,
      );
      runAway(gpu);
      x.dispose();
      gpu.dispose();
      assert.oneOf(await read, ["disposed", "device-lost"]);
      assert.include(gpu.stats(), { handles: 0, bytesInUse: 0, bytesReserved: 0 });
      await assertNewWorkFails(gpu, x, "disposed");
      await nextTask();
    });
  });
}
