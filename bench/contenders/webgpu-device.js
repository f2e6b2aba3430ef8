// Plain WebGPU, for all that is measured or set up without a library.

/** Chromium never answers where it is told to use a GPU and finds none. */
const PATIENCE_MS = 20_000;

export async function requestAdapter() {
  const silence = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS));
  const adapter = await Promise.race([navigator.gpu?.requestAdapter({ powerPreference: "high-performance" }), silence]);
  if (!adapter) throw new Error("this browser has no WebGPU adapter; `--small` runs on a software GPU");
  return adapter;
}

export async function requestDevice() {
  const adapter = await requestAdapter();
  const { maxBufferSize, maxStorageBufferBindingSize, maxComputeWorkgroupStorageSize } = adapter.limits;
  return adapter.requestDevice({
    requiredLimits: { maxBufferSize, maxStorageBufferBindingSize, maxComputeWorkgroupStorageSize },
  });
}

/** @param {GPUDevice} device @param {number} bytes */
export const storageBuffer = (device, bytes) =>
  device.createBuffer({
    size: Math.ceil(bytes / 16) * 16,
    usage: GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST,
  });

/** @param {GPUDevice} device @param {ArrayBufferView} data */
export function uploaded(device, data) {
  const buffer = storageBuffer(device, data.byteLength);
  device.queue.writeBuffer(buffer, 0, data);
  return buffer;
}

/** @param {GPUDevice} device @param {GPUBuffer[]} buffers */
export function clear(device, buffers) {
  const encoder = device.createCommandEncoder();
  for (const buffer of buffers) encoder.clearBuffer(buffer);
  device.queue.submit([encoder.finish()]);
  return device.queue.onSubmittedWorkDone();
}

/**
 * The usual read-back: a new staging buffer, a map, and a copy into a new array.
 * @param {GPUDevice} device @param {GPUBuffer} buffer @param {number} bytes
 */
export async function readFresh(device, buffer, bytes) {
  const staging = device.createBuffer({ size: bytes, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });
  const encoder = device.createCommandEncoder();
  encoder.copyBufferToBuffer(buffer, 0, staging, 0, bytes);
  device.queue.submit([encoder.finish()]);
  await staging.mapAsync(GPUMapMode.READ);
  const copy = staging.getMappedRange().slice(0);
  staging.destroy();
  return copy;
}

/**
 * The read-back of a loop that cares about latency: one staging buffer serves every read.
 * @param {GPUDevice} device @param {GPUBuffer} buffer @param {number} bytes
 * @returns {(encoder?: GPUCommandEncoder) => Promise<ArrayBuffer>} it submits the encoder
 */
export function reusingReader(device, buffer, bytes) {
  const staging = device.createBuffer({ size: bytes, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });
  return async (encoder = device.createCommandEncoder()) => {
    encoder.copyBufferToBuffer(buffer, 0, staging, 0, bytes);
    device.queue.submit([encoder.finish()]);
    await staging.mapAsync(GPUMapMode.READ);
    const copy = staging.getMappedRange().slice(0);
    staging.unmap();
    return copy;
  };
}
