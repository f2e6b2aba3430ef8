import { createRuntime } from "sluice-gpu";
import { createBlur } from "./blur.js";
import { paintPicture } from "./picture.js";

const canvas = document.querySelector("canvas");
const slider = document.querySelector("input");
const size = [canvas.width, canvas.height];
const format = "rgba8unorm";

const gpu = await createRuntime();
const { device } = gpu;
const context = canvas.getContext("webgpu");
context.configure({ device, format, usage: GPUTextureUsage.COPY_DST });

const { TEXTURE_BINDING, STORAGE_BINDING, COPY_SRC, COPY_DST } = GPUTextureUsage;
const source = device.createTexture({ size, format, usage: TEXTURE_BINDING | COPY_DST });
const result = device.createTexture({ size, format, usage: STORAGE_BINDING | COPY_SRC });
device.queue.writeTexture({ texture: source }, paintPicture(...size).data, { bytesPerRow: 4 * canvas.width }, size);

const blur = createBlur(gpu);

function draw() {
  // A launch with a texture is submitted at once, so the app's own commands can follow.
  blur.run({ source, result, radius: slider.valueAsNumber });
  const encoder = device.createCommandEncoder();
  encoder.copyTextureToTexture({ texture: result }, { texture: context.getCurrentTexture() }, size);
  device.queue.submit([encoder.finish()]);
}
slider.oninput = draw;
draw();

// Until this ends, `run` takes the first configuration. The winner is stored for the next visit.
export const report = await blur.tune({ source, result, radius: slider.valueAsNumber });
document.querySelector("[role=status]").textContent =
  `Fastest workgroup: ${report.best.width} × ${report.best.height} (${report.source}).`;
