import { assert } from "chai";
import { createParticles } from "../../../examples/particles/particles.js";
import { check, countReadBacks, pixelsOf } from "./support.js";

const SIZE = 64;
const readBacks = countReadBacks();

/** @param {HTMLCanvasElement} canvas @returns {number[]} the index of each pixel that is not black */
function litPixels(canvas) {
  const pixels = pixelsOf(canvas);
  return [...Array(pixels.length / 4).keys()].filter((index) => pixels[4 * index + 2] > 0);
}

/** @returns {Promise<number[]>} */
const nextFrameOfPage = () =>
  new Promise((resolve) => requestAnimationFrame(() => resolve(litPixels(document.querySelector("canvas")))));

function pixelAfter({ position, velocity }, { attractor, seconds }, steps) {
  for (let step = 0; step < steps; step++) {
    const toward = attractor.map((target, axis) => target - position[axis]);
    const pull = (seconds * 0.3) / (Math.hypot(...toward) ** 2 + 0.05);
    velocity = velocity.map((speed, axis) => speed + pull * toward[axis]);
    position = position.map((place, axis) => place + seconds * velocity[axis]);
  }
  return Math.floor(((1 - position[1]) / 2) * SIZE) * SIZE + Math.floor(((1 + position[0]) / 2) * SIZE);
}

async function checkKnownParticles() {
  const device = await (await navigator.gpu.requestAdapter()).requestDevice();
  const canvas = Object.assign(document.createElement("canvas"), { width: SIZE, height: SIZE });
  const context = canvas.getContext("webgpu");
  context.configure({ device, format: "rgba8unorm" });
  const initial = [
    { position: [0.5, 0], velocity: [0, 0.4] },
    { position: [-0.7, 0.3], velocity: [0.1, -0.2] },
    { position: [0.2, -0.8], velocity: [-0.3, 0] },
  ];
  const step = { attractor: [0.1, 0.2], seconds: 0.1 };
  const particles = await createParticles(device, "rgba8unorm", initial);
  for (let done = 0; done < 8; done++) particles.advance(step);
  particles.draw(context.getCurrentTexture());
  assert.sameMembers(
    litPixels(canvas),
    initial.map((particle) => pixelAfter(particle, step, 8)),
  );
}

check(async () => {
  await import("../../../examples/particles/main.js");
  const [first, second] = [await nextFrameOfPage(), await nextFrameOfPage()];
  assert.closeTo(first.length, 2000, 100, "lit pixels");
  assert.notDeepEqual(second, first, "the particles move");
  await checkKnownParticles();
  assert.equal(readBacks(), 0, "read-backs");
});
