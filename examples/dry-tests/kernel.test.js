// These execute the app's real WGSL, still with no GPU. An index out of bounds, a race or a read of something that was
// never written would reject with the kernel's line.
import { createRuntime } from "sluice-gpu";
import { cpu } from "sluice-gpu/cpu";
import { expect, onTestFinished, test } from "vitest";
import { loudness } from "./loudness.js";

async function cpuRuntime() {
  const gpu = await createRuntime({ backend: cpu({ checks: { nan: true } }) });
  onTestFinished(() => gpu.dispose());
  return gpu;
}

test("the kernel makes a tenth of the amplitude 20 dB quieter", async () => {
  const recording = Float32Array.of(0.5, -0.5, 0.05, -0.05, 1);
  const levels = await loudness(await cpuRuntime(), recording, { window: 2, gain: 2 });
  expect(levels).toEqual([expect.closeTo(0), expect.closeTo(-20)]);
});

// The kernel's workgroups have 256 threads, so these lengths try its guard.
test.each([255, 256, 257, 1000])("a full sine wave of %i samples is 3 dB below its peak", async (length) => {
  const wave = Float32Array.from({ length }, (_, index) => Math.sin((2 * Math.PI * index) / length));
  expect(await loudness(await cpuRuntime(), wave, { window: length })).toEqual([expect.closeTo(-3.01)]);
});
