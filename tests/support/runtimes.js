// Gives each test a runtime of its own, and checks what it leaves behind.
import { assert } from "chai";
import { createRuntime } from "sluice-gpu";
import { STAND_INS } from "./kernels.js";

export const WEBGPU = { persistTuning: false };
export const DRY = { backend: "dry", standIns: STAND_INS };

/** Fails if `body` leaves a failure unreported, or lets a WebGPU error reach the device's own handlers. */
export async function withRuntime(options, body) {
  const gpu = await createRuntime(options);
  const uncaptured = [];
  gpu.device?.addEventListener("uncapturederror", ({ error }) => uncaptured.push(error.message));
  try {
    const result = await body(gpu);
    if (!gpu.properties.isLost) await gpu.sync();
    assert.deepEqual(uncaptured, []);
    return result;
  } finally {
    gpu.dispose();
  }
}

/** An `it` that takes `(title, options?, body)`, and hands the body a runtime. */
export function onRuntime(it, defaults) {
  return (title, ...rest) => {
    const [body, options] = rest.reverse();
    it(title, () => withRuntime({ ...defaults, ...options }, body));
  };
}

export const range = (length, valueAt = (index) => index) => Array.from({ length }, (_, index) => valueAt(index));

export const nextTask = () => new Promise((resolve) => setTimeout(resolve));

export async function until(condition) {
  while (!condition()) await nextTask();
}
