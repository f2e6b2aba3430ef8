import { createRuntime } from "sluice-gpu";
import { BINS, createSpectrogram, framesIn } from "./spectrogram.js";

const [RATE, SECONDS] = [16_000, 6];

/** A sweep from 0 to half the sample rate, and a quieter tone. @param {number} pitch in Hz */
export function synthesize(pitch) {
  return Float32Array.from({ length: RATE * SECONDS }, (_, sample) => {
    const time = sample / RATE;
    const sweepTurns = (RATE / 4 / SECONDS) * time ** 2;
    return 0.7 * Math.sin(2 * Math.PI * sweepTurns) + 0.1 * Math.sin(2 * Math.PI * pitch * time);
  });
}

const canvas = Object.assign(document.querySelector("canvas"), { width: framesIn(RATE * SECONDS), height: BINS });
const slider = document.querySelector("input");

const gpu = await createRuntime();
const context = canvas.getContext("webgpu");
context.configure({ device: gpu.device, format: "rgba8unorm", usage: GPUTextureUsage.STORAGE_BINDING });
const spectrogram = createSpectrogram(gpu);

const draw = () =>
  gpu.scope(() => spectrogram(gpu.from(synthesize(slider.valueAsNumber)), gpu.wrap(context.getCurrentTexture())));
slider.oninput = draw;
draw();
