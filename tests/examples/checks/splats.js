import { assert } from "chai";
import { createRuntime } from "sluice-gpu";
import { createSplats } from "../../../examples/splats/splats.js";
import { check, countReadBacks, pixelsOf } from "./support.js";

const SIZE = 256;
/** A rasteriser may round corners to a sixteenth of a pixel, which changes the bytes at the rim of a small disc. */
const TOLERANCE = 8;
const readBacks = countReadBacks();

/** Multiples of irrational numbers scatter evenly, and alike in every run. This many make `sort` take its long path. */
const SCENE = Array.from({ length: 6000 }, (_, index) => {
  const [x, y, z, size, ...color] = [2, 3, 5, 7, 11, 13, 17].map((prime) => (index * Math.sqrt(prime)) % 1);
  return { position: [x, y, z].map((place) => 8 * place - 4), radius: 0.1 + 0.15 * size, color };
});

/** They see nearly all of the scene, a part of it, and none. So a disc left over from an earlier frame would show. */
const CAMERAS = [
  { eye: [0.5, 0, -8], heading: 0.1 },
  { eye: [1, -0.5, 0.3], heading: 2 },
  { eye: [0, 0, 5], heading: 0 },
];

/** It culls nothing at the sides, so a splat that the example wrongly culls there would show. */
function farToNear({ eye, heading }) {
  const seen = SCENE.map(({ position, radius, color }) => {
    const [x, y, z] = position.map((place, axis) => place - eye[axis]);
    const [distance, bearing] = [Math.hypot(x, z), Math.atan2(x, z) + heading];
    return { x: distance * Math.sin(bearing), y, depth: distance * Math.cos(bearing), radius, color };
  });
  return seen.filter(({ depth }) => depth > 0.1).sort((one, other) => other.depth - one.depth);
}

/** The red, green and blue bytes of one pixel, after painting the splats in the given order. */
function colorOf(pixel, splats) {
  const [right, up] = [(2 * (pixel % SIZE) + 1) / SIZE - 1, 1 - (2 * Math.floor(pixel / SIZE) + 1) / SIZE];
  let bytes = [0, 0, 0];
  for (const { x, y, depth, radius, color } of splats) {
    const opacity = 1 - ((right * depth - x) ** 2 + (up * depth - y) ** 2) / radius ** 2;
    if (opacity > 0) bytes = bytes.map((behind, channel) => behind + opacity * (255 * color[channel] - behind));
  }
  return bytes;
}

async function checkKnownScene() {
  const gpu = await createRuntime();
  const canvas = Object.assign(document.createElement("canvas"), { width: SIZE, height: SIZE });
  const context = canvas.getContext("webgpu");
  context.configure({ device: gpu.device, format: "rgba8unorm" });
  const splats = createSplats(gpu, "rgba8unorm", SCENE);
  const { handles } = gpu.stats();
  for (const camera of CAMERAS) {
    splats.draw(camera, context.getCurrentTexture());
    const [shown, sorted] = [pixelsOf(canvas), farToNear(camera)];
    // A prime stride reaches every column and row.
    for (let pixel = 0; pixel < SIZE * SIZE; pixel += 37) {
      for (const [channel, byte] of colorOf(pixel, sorted).entries())
        assert.closeTo(shown[4 * pixel + channel], byte, TOLERANCE, `pixel ${pixel} from ${camera.eye}`);
    }
  }
  assert.equal(gpu.stats().handles, handles, "a frame leaves no buffer behind");
}

const nextFrameOfPage = () =>
  new Promise((resolve) => requestAnimationFrame(() => resolve(pixelsOf(document.querySelector("canvas")))));

check(async () => {
  await import("../../../examples/splats/main.js");
  const [first, second] = [await nextFrameOfPage(), await nextFrameOfPage()];
  assert.isTrue(
    first.some((byte, index) => byte !== second[index]),
    "the camera moves",
  );
  await checkKnownScene();
  assert.equal(readBacks(), 0, "read-backs");
});
