import { createRuntime } from "sluice-gpu";

const adapter = await navigator.gpu.requestAdapter();
const device = await adapter.requestDevice();
const gpu = await createRuntime({ device });

const x = gpu.from([1, 2, 3]);
const { buffer, offset, size } = x.expose();
gpu.elementwise("x = 10 * x;", { x });

// The app's own commands. A render pass would call setVertexBuffer(0, buffer, offset, size).
const own = device.createBuffer({ size, usage: GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST });
const encoder = device.createCommandEncoder();
encoder.copyBufferToBuffer(buffer, offset, own, 0, size);
gpu.flush();
device.queue.submit([encoder.finish()]);

const y = gpu.empty("f32", 3);
y.copyFrom(own);
console.log(await y.read()); // prints: 10, 20, 30
gpu.dispose();
