import { createParticles } from "./particles.js";

const count = Number(new URLSearchParams(location.search).get("count") ?? 100_000);

const adapter = await navigator.gpu?.requestAdapter();
if (!adapter) throw new Error("This browser offers no WebGPU.");
const device = await adapter.requestDevice();
const canvas = document.querySelector("canvas");
const context = canvas.getContext("webgpu");
const format = navigator.gpu.getPreferredCanvasFormat();
context.configure({ device, format });

const disc = Array.from({ length: count }, () => {
  const [angle, radius] = [2 * Math.PI * Math.random(), 0.2 + 0.6 * Math.random()];
  const [x, y] = [Math.cos(angle), Math.sin(angle)];
  return { position: [radius * x, radius * y], velocity: [-0.4 * y, 0.4 * x] };
});
const particles = await createParticles(device, format, disc);

let attractor = [0, 0];
canvas.onpointermove = ({ offsetX, offsetY }) => {
  attractor = [(2 * offsetX) / canvas.clientWidth - 1, 1 - (2 * offsetY) / canvas.clientHeight];
};

requestAnimationFrame(function frame() {
  particles.advance({ attractor, seconds: 1 / 60 });
  particles.draw(context.getCurrentTexture());
  requestAnimationFrame(frame);
});
