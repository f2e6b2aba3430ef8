// Safari's WebGPU methods throw once its GPU process has died.
import { assert } from "chai";
import { createRuntime } from "sluice-gpu";
import * as hooks from "sluice-gpu/testing";
import { requestDevice, withPatch } from "../support/faults.js";
import { assertContents, assertRejects, assertThrows } from "../support/index.js";
import { COPY, add, copyOf } from "../support/kernels.js";
import { DRY, WEBGPU, nextTask, onRuntime, range, withRuntime } from "../support/runtimes.js";
import { assertLostAndRecovers, assertUnharmedOrRecovers, assertWorks } from "../support/suites/crashes.js";
import { belongingsOf, overflowInside } from "../support/suites/crashes.js";
import { startEverything } from "../support/suites/ending.js";

const test = onRuntime(it, WEBGPU);

/** Runs `body`, during which the first call of a method, such as "GPUQueue.submit", throws. */
async function throwingOnce(method, body) {
  const [owner, name] = method.split(".");
  let hasThrown = false;
  const throwOnce = (original, ...args) => {
    if (hasThrown) return original(...args);
    hasThrown = true;
    throw new DOMException("the GPU process is gone", "InvalidStateError");
  };
  await withPatch(globalThis[owner].prototype, name, throwOnce, body);
  assert.isTrue(hasThrown, `${method} was not called`);
}

/** Uploads, compiles, launches and reads, and so calls each of the methods below. */
async function useEverything(gpu) {
  const copy = copyOf(gpu, gpu.from(range(5000)), `${COPY} // Not compiled yet.`);
  await assertContents(copy.view(0, 3), [0, 1, 2]);
}

/** Runs `body` on a runtime with the app's own device, disposes it, and checks that it left nothing open there. */
async function assertLeavesNothing(body) {
  const device = await requestDevice();
  const undestroyed = new Set();
  let openScopes = 0;
  const observe = (owner, name, after) => {
    owner[name] = (...args) => {
      const result = Object.getPrototypeOf(owner)[name].apply(owner, args);
      after(result);
      return result;
    };
  };
  observe(device, "pushErrorScope", () => openScopes++);
  observe(device, "popErrorScope", () => openScopes--);
  observe(device, "createBuffer", (buffer) => {
    undestroyed.add(buffer);
    observe(buffer, "destroy", () => undestroyed.delete(buffer));
  });

  const gpu = await createRuntime({ ...WEBGPU, device });
  gpu.from([1]).expose();
  await body(gpu, device);
  gpu.dispose();
  assert.deepEqual({ openScopes, undestroyed: undestroyed.size }, { openScopes: 0, undestroyed: 0 });
  await nextTask();
  await withRuntime({ ...WEBGPU, device }, (next) => assertContents(next.from([1]), [1]));
  device.destroy();
}

describe("a method of the browser that throws", () => {
  const FATAL = [
    "GPUDevice.createBuffer",
    "GPUDevice.createShaderModule",
    "GPUDevice.createBindGroup",
    "GPUDevice.createCommandEncoder",
    "GPUCommandEncoder.beginComputePass",
    "GPUCommandEncoder.copyBufferToBuffer",
    "GPUCommandEncoder.finish",
    "GPUComputePassEncoder.dispatchWorkgroups",
    "GPUQueue.submit",
    "GPUDevice.createBindGroupLayout",
    "GPUDevice.createComputePipeline",
    "GPUBuffer.mapAsync",
    "GPUBuffer.getMappedRange",
  ];
  for (const method of FATAL) {
    test(`loses the device, and recover works: ${method}`, async (gpu) => {
      const belongings = belongingsOf(gpu);
      await throwingOnce(method, () => assertRejects(useEverything(gpu), "device-lost"));
      await assertLostAndRecovers(gpu, belongings);
    });

    it(`leaves nothing open on the app's device after dispose: ${method}`, () =>
      assertLeavesNothing((gpu) => throwingOnce(method, () => assertRejects(useEverything(gpu), "device-lost"))));
  }

  // Sluice calls these where it may be able to fail only the work at hand.
  const SURVIVABLE = ["GPUDevice.pushErrorScope", "GPUQueue.writeBuffer", "GPUBuffer.unmap"];
  // With dynamic offsets, wgpu turns this one's exception into a panic, so the code may be "internal".
  SURVIVABLE.push("GPUComputePassEncoder.setBindGroup");
  for (const method of SURVIVABLE) {
    it(`gives the result or a SluiceError, and the runtime works or recovers: ${method}`, () =>
      assertLeavesNothing(async (gpu, device) => {
        const belongings = belongingsOf(gpu);
        await gpu.sync();
        const isOurs = (error) => assert.equal(error.name, "SluiceError", error.stack);
        await throwingOnce(method, () => useEverything(gpu).catch(isOurs));
        await assertUnharmedOrRecovers(gpu, belongings, { device });
      }));
  }

  test("rejects all the work under way, and leaves another runtime alone", (gpu) =>
    withRuntime(WEBGPU, async (other) => {
      const [belongings, theirs] = [belongingsOf(gpu), belongingsOf(other)];
      const work = startEverything(gpu, belongings.x);
      const rejected = work.rejectWith("device-lost");
      await throwingOnce("GPUDevice.createBuffer", () => assertThrows(() => gpu.from(range(9999)), "device-lost"));
      await rejected;
      await assertContents(theirs.x, [1, 2]);
      await assertWorks(other, theirs);
      await assertLostAndRecovers(gpu, belongings);
    }));

  test("in the timer that submits loses the device, and throws nowhere", async (gpu) => {
    const belongings = belongingsOf(gpu);
    add(gpu, gpu.from([1]), 1);
    await throwingOnce("GPUCommandEncoder.finish", () => gpu.lost);
    await assertLostAndRecovers(gpu, belongings);
  });

  test("in the middle of tuning rejects the search", async (gpu) => {
    const belongings = belongingsOf(gpu);
    const { x, tunable } = belongings;
    let tuning;
    await new Promise((onProgress) => (tuning = tunable.tune({ x }, { onProgress: () => onProgress() })));
    await throwingOnce("GPUCommandEncoder.finish", () => assertRejects(tuning, "device-lost"));
    await assertLostAndRecovers(gpu, belongings);
    assert.equal((await tunable.tune({ x: gpu.from([1, 2]) }, { force: true })).source, "measured");
  });

  for (const [place, call] of Object.entries({
    "a scope": (gpu, body) => gpu.scope(body),
    "a trace": (gpu, body) => gpu.trace(body),
    "a tunable": (gpu, body) => gpu.tunable({ name: "outer", configs: [1, 2], run: body }).run(),
  })) {
    test(`inside ${place} leaves none under way after recover`, async (gpu) => {
      const belongings = belongingsOf(gpu);
      const work = async () => call(gpu, () => void gpu.from(range(9999)));
      await throwingOnce("GPUDevice.createBuffer", () => assertRejects(work(), "device-lost"));
      await assertLostAndRecovers(gpu, belongings);
    });
  }

  test("again after each recover is recovered from each time", async (gpu) => {
    for (let round = 0; round < 3; round++) {
      const belongings = belongingsOf(gpu);
      await throwingOnce("GPUQueue.submit", () => assertRejects(useEverything(gpu), "device-lost"));
      await assertLostAndRecovers(gpu, belongings);
    }
  });

  test("inside dispose does not make that throw", async (gpu) => {
    await useEverything(gpu);
    await throwingOnce("GPUBuffer.destroy", () => gpu.dispose());
    assert.isTrue(gpu.isDisposed);
    assert.isString((await gpu.lost).reason);
  });
});

describe("a stack overflow on the app's own device", () => {
  it("leaves nothing open there after dispose", () =>
    assertLeavesNothing((gpu) => {
      const step = () => (copyOf(gpu, gpu.from([1])), gpu.flush());
      step();
      overflowInside(step);
    }));

  it("leaves nothing open there, even if it also cut the first clean-up short", () =>
    assertLeavesNothing((gpu) => {
      const overflow = () => {
        throw new RangeError("Maximum call stack size exceeded");
      };
      return withPatch(GPUBuffer.prototype, "destroy", overflow, async () => {
        assertThrows(() => hooks.panic(gpu), "internal");
        await gpu.lost;
      });
    }));
});

describe("a panic in the Rust", () => {
  for (const [backend, options] of Object.entries({ webgpu: WEBGPU, dry: DRY })) {
    test(`says what and where, and recover works: ${backend}`, options, (gpu) =>
      withRuntime(options, async (other) => {
        const [belongings, theirs] = [belongingsOf(gpu), belongingsOf(other)];
        const read = belongings.x.read().catch(({ code }) => code);
        assertThrows(() => hooks.panic(gpu), "internal", /panic.*\.rs:\d+/);
        assert.oneOf(await read, ["internal", "device-lost"]);
        await assertLostAndRecovers(gpu, belongings);
        await assertWorks(other, theirs);
      }),
    );
  }

  it("leaves nothing open on the app's device after dispose", () =>
    assertLeavesNothing((gpu) => void assertThrows(() => hooks.panic(gpu), "internal")));
});
