import { createRuntime } from "sluice-gpu";

const gpu = await createRuntime();
const usage = GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST;
const image = gpu.device.createTexture({ size: [2, 1], format: "r8unorm", usage });
gpu.device.queue.writeTexture({ texture: image }, Uint8Array.of(100, 200), {}, [2, 1]);

const middle = gpu.empty("f32", 1);
gpu
  .kernel(
    `
  @group(0) @binding(0) var image: texture_2d<f32>;
  @group(0) @binding(1) var blend: sampler;
  @group(0) @binding(2) var<storage, read_write> middle: f32;
  @compute @workgroup_size(1) fn main() {
    middle = round(255 * textureSampleLevel(image, blend, vec2f(0.5), 0).r);
  }`,
  )
  .launch({ image, blend: { magFilter: "linear" }, middle }, { threads: 1 });
console.log(await middle.read()); // prints: 150
gpu.dispose();
