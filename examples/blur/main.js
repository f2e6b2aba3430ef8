import { createRuntime } from "sluice-gpu";
import { createBlur } from "./blur.js";
import { paintPicture } from "./picture.js";

const canvas = document.querySelector("canvas");
const slider = document.querySelector("input");
const size = [canvas.width, canvas.height];
const format = "rgba8unorm";

const gpu = await createRuntime();
const context = canvas.getContext("webgpu");
context.configure({ device: gpu.device, format, usage: GPUTextureUsage.STORAGE_BINDING });

const source = gpu.texture({ size, format });
source.write(paintPicture(...size));

const blur = createBlur(gpu);

/** A canvas has a new texture for each frame, so it is wrapped for each. Both passes go out in one submit. */
const withFrame = (use) =>
  gpu.scope(() => use({ source, result: gpu.wrap(context.getCurrentTexture()), radius: slider.valueAsNumber }));

const draw = () => withFrame((args) => blur.run(args));
slider.oninput = draw;
draw();

// Until this ends, `run` takes the first configuration. The winner is stored for the next visit.
export const report = await withFrame((args) => blur.tune(args));
document.querySelector("[role=status]").textContent =
  `Fastest workgroup: ${report.best.width} × ${report.best.height} (${report.source}).`;
