// Sluice and plain WebGPU take turns on one device.
import { wasmMemoryBytes } from "sluice-gpu/testing";
import { readFresh, storageBuffer, uploaded } from "../contenders/webgpu-device.js";
import { checkEach } from "../work/check.js";
import { randomArray } from "../work/random.js";
import { withRuntime } from "./runtime.js";
import { medianTimes } from "./timing.js";

const randomData = (bytes) => randomArray(bytes / 4, 1, (unit) => unit);

/** Sluice allocates for each upload, as an app would; plain WebGPU reuses one buffer. */
export const upload = ({ bytes, samples }) =>
  withRuntime({}, async (gpu) => {
    const { device } = gpu;
    const data = randomData(bytes);
    const raw = storageBuffer(device, bytes);
    const wasmBefore = wasmMemoryBytes();
    let buffer;
    const [ms, plainMs] = await medianTimes(
      samples,
      () => {
        buffer?.dispose();
        buffer = gpu.from(data);
        return gpu.sync();
      },
      () => {
        device.queue.writeBuffer(raw, 0, data);
        return device.queue.onSubmittedWorkDone();
      },
    );
    const wasmGrowth = wasmMemoryBytes() - wasmBefore;
    checkEach(await buffer.read(), (i) => data[i]);
    checkEach(new Float32Array(await readFresh(device, raw, bytes)), (i) => data[i]);
    return { ms, plainMs, wasmGrowth };
  });

export const read = ({ bytes, samples, intoExisting }) =>
  withRuntime({}, async (gpu) => {
    const data = randomData(bytes);
    const [buffer, raw] = [gpu.from(data), uploaded(gpu.device, data)];
    const existing = new Float32Array(data.length);
    const wasmBefore = wasmMemoryBytes();
    let result, plainResult;
    const [ms, plainMs] = await medianTimes(
      samples,
      async () => (result = await (intoExisting ? buffer.read(existing) : buffer.read())),
      async () => (plainResult = new Float32Array(await readFresh(gpu.device, raw, bytes))),
    );
    for (const output of [result, plainResult]) checkEach(data, (i) => output[i]);
    return { ms, plainMs, wasmGrowth: wasmMemoryBytes() - wasmBefore };
  });
