// Where the app has WebGPU's declarations, Sluice's types are those very ones.
import { createRuntime } from "sluice-gpu";
import { typeOf } from "./expect.js";

declare const device: GPUDevice;
declare const buffer: GPUBuffer;
declare const wasm: WebAssembly.Module;

const gpu = await createRuntime({ device, gpu: navigator.gpu, wasm });
const x = gpu.zeros("f32", 4);
typeOf(gpu.device).is<GPUDevice | null>();
typeOf(x.expose().buffer).is<GPUBuffer>();
x.copyFrom(buffer);
await gpu.recover({ device });
