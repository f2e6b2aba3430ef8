// A whole frame of the blur in plain Node, with no GPU. Stand-ins take the kernels' place, so this tests how the passes
// are wired and what they cost, and not the WGSL's arithmetic.
import assert from "node:assert/strict";
import { register } from "node:module";
import { test } from "node:test";
import { createRuntime } from "sluice-gpu";

// The hook applies only to modules that are imported after this line.
register("./wgsl-as-text.js", import.meta.url);
const { createBlur } = await import("./blur.js");

const [WIDTH, HEIGHT] = [5, 3];

/** A blur in which all texels weigh the same. `step` is how far apart two texels of the line are. */
function boxBlur(from, to, radius, step) {
  to.forEach((_, index) => {
    const line = Array.from({ length: 2 * radius + 1 }, (_, place) => from[index + 4 * step * (place - radius)] ?? 0);
    to[index] = line.reduce((sum, channel) => sum + channel) / line.length;
  });
}

const standIns = {
  across: ({ source, halfway, radius }) => boxBlur(source, halfway, radius, 1),
  down: ({ source, result, radius }) => boxBlur(source, result, radius, source.width),
};

async function setUp(context) {
  const gpu = await createRuntime({ backend: "dry", standIns });
  context.after(() => gpu.dispose());
  const [source, result] = [0, 1].map(() => gpu.texture({ size: [WIDTH, HEIGHT], format: "rgba8unorm" }));
  const blur = createBlur(gpu);
  return { gpu, source, result, frame: () => blur.run({ source, result, radius: 1 }) };
}

test("a dot spreads across, and then down", async (context) => {
  const { source, result, frame } = await setUp(context);
  const picture = new Uint8Array(4 * WIDTH * HEIGHT);
  picture[4 * (WIDTH + 2)] = 90;
  source.write(picture);
  frame();
  const reds = (await result.read()).filter((_, index) => index % 4 === 0);
  assert.deepEqual([...reds], Array(HEIGHT).fill([0, 10, 10, 10, 0]).flat());
});

test("a frame is one submit, and leaves and creates nothing", async (context) => {
  const { gpu, frame } = await setUp(context);
  for (let warmUp = 0; warmUp < 2; warmUp++) {
    frame();
    await gpu.sync();
  }
  const before = gpu.stats();
  frame();
  gpu.flush();
  const after = gpu.stats();
  assert.deepEqual(
    [after.submits, after.buffersCreated, after.handles],
    [before.submits + 1, before.buffersCreated, 2],
  );
});
