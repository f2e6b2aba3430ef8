import { createRuntime } from "sluice-gpu";

async function fits(profile) {
  const gpu = await createRuntime({ backend: "dry", profile });
  try {
    gpu
      .kernel(
        `
      @group(0) @binding(0) var<storage, read_write> x: array<f32>;
      @compute @workgroup_size(1) fn main() { x[0] = 1; }
    `,
      )
      .launch({ x: gpu.zeros("f32", 50_000_000) }, { threads: 1 });
    return "fits";
  } catch (error) {
    return error.code;
  } finally {
    gpu.dispose();
  }
}
console.log(await fits("webgpu-default")); // prints: limit
console.log(await fits({ maxStorageBufferBindingSize: 2 ** 30, maxBufferSize: 2 ** 30 })); // prints: fits
