import { createRuntime } from "sluice-gpu";
import { createSplats } from "./splats.js";

const count = Number(new URLSearchParams(location.search).get("count") ?? 100_000);
const RING_RADIUS = 4;

const gpu = await createRuntime();
const context = document.querySelector("canvas").getContext("webgpu");
const format = navigator.gpu.getPreferredCanvasFormat();
context.configure({ device: gpu.device, format });

const ring = Array.from({ length: count }, () => {
  const [along, around] = [2 * Math.PI * Math.random(), 2 * Math.PI * Math.random()];
  const tubeRadius = 1 + 0.15 * Math.sin(24 * along) + 0.1 * Math.random();
  const fromAxis = RING_RADIUS + tubeRadius * Math.cos(around);
  return {
    position: [fromAxis * Math.cos(along), tubeRadius * Math.sin(around), fromAxis * Math.sin(along)],
    radius: 0.02 + 0.03 * Math.random(),
    color: [0, 2, 4].map((phase) => 0.5 + 0.5 * Math.sin(6 * along + around + phase)),
  };
});
const splats = createSplats(gpu, format, ring);

requestAnimationFrame(function frame(milliseconds) {
  const heading = milliseconds / 8000;
  const eye = [RING_RADIUS * Math.cos(heading), 0, RING_RADIUS * Math.sin(heading)];
  splats.draw({ eye, heading }, context.getCurrentTexture());
  requestAnimationFrame(frame);
});
