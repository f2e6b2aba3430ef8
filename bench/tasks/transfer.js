// Sluice and plain WebGPU take turns on one device.
import { readFresh, storageBuffer, uploaded } from "../contenders/webgpu-device.js";
import { checkEach } from "../work/check.js";
import { randomArray } from "../work/random.js";
import { loadBuild, newRuntime } from "./runtime.js";
import { medianTimes } from "./timing.js";

/** Each gives a function that uploads the data, and gives the buffer that then holds it. */
const UPLOADS = {
  from: (gpu, data) => () => gpu.from(data),
  write(gpu, data) {
    const target = gpu.empty("f32", data.length);
    return () => (target.write(data), target.clone());
  },
  loadArray: (gpu, data) => () => gpu.load(data, "f32"),
  loadBlob(gpu, data) {
    const blob = new Blob([data]);
    return () => gpu.load(blob, "f32");
  },
  loadStream: (gpu, data) => () => gpu.load(streamOf(new Uint8Array(data.buffer)), "f32"),
};

/** Of unknown length, in chunks as a network gives them. */
function streamOf(bytes) {
  const chunkBytes = 2 ** 16;
  let sent = 0;
  const pull = (controller) =>
    sent < bytes.length ? controller.enqueue(bytes.subarray(sent, (sent += chunkBytes))) : controller.close();
  return new ReadableStream({ pull });
}

/** Except for `write`, Sluice allocates for each upload, as an app would; plain WebGPU reuses one buffer. */
export const upload = (request) =>
  measureTransfer(request, (gpu, data) => {
    const { device } = gpu;
    const raw = storageBuffer(device, data.byteLength);
    const send = UPLOADS[request.way](gpu, data);
    let buffer;
    return {
      async bySluice() {
        buffer?.dispose();
        buffer = await send();
        return gpu.sync();
      },
      byHand() {
        device.queue.writeBuffer(raw, 0, data);
        return device.queue.onSubmittedWorkDone();
      },
      outputs: async () => [await buffer.read(), new Float32Array(await readFresh(device, raw, data.byteLength))],
    };
  });

export const read = (request) =>
  measureTransfer(request, (gpu, data) => {
    const [buffer, raw] = [gpu.from(data), uploaded(gpu.device, data)];
    const existing = new Float32Array(data.length);
    let result, plainResult;
    return {
      bySluice: async () => (result = await (request.intoExisting ? buffer.read(existing) : buffer.read())),
      byHand: async () => (plainResult = new Float32Array(await readFresh(gpu.device, raw, data.byteLength))),
      outputs: () => [result, plainResult],
    };
  });

async function* measureTransfer({ isBaseline, bytes, samples }, prepare) {
  const { wasmMemoryBytes } = await loadBuild(isBaseline);
  const gpu = await newRuntime({}, isBaseline);
  try {
    const data = randomArray(bytes / 4, 1, (unit) => unit);
    const { bySluice, byHand, outputs } = prepare(gpu, data);
    await gpu.sync();
    const wasmBefore = wasmMemoryBytes();
    const [ms, plainMs] = yield* medianTimes(samples, bySluice, byHand);
    const wasmGrowth = wasmMemoryBytes() - wasmBefore;
    for (const output of await outputs()) checkEach(data, (i) => output[i]);
    return { ms, plainMs, wasmGrowth };
  } finally {
    gpu.dispose();
  }
}
