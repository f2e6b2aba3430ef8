// These run in plain Node, with no GPU and no browser.
import { createRuntime } from "sluice-gpu";
import { expect, onTestFinished, test } from "vitest";
import { loudness } from "./loudness.js";

const MIB = 2 ** 20;
const minutes = (count) => new Float32Array(count * 60 * 48_000);

/** A dry runtime that fails its test if a buffer is left behind. @param {import("sluice-gpu").RuntimeOptions} [options] */
async function dryRuntime(options) {
  const gpu = await createRuntime({ backend: "dry", ...options });
  onTestFinished(() => {
    expect(gpu.liveBuffers()).toEqual([]);
    expect(gpu.stats().collected).toBe(0);
    gpu.dispose();
  });
  return gpu;
}

test("a tenth of the amplitude is 20 dB quieter", async () => {
  const gpu = await dryRuntime({
    builtins: "cpu",
    standIns: { power: ({ gain, samples, powers }) => powers.set(samples.map((sample) => (gain * sample) ** 2)) },
  });
  const levels = await loudness(gpu, Float32Array.of(0.5, -0.5, 0.05, -0.05, 1), { window: 2, gain: 2 });
  expect(levels).toEqual([expect.closeTo(0), expect.closeTo(-20)]);
});

test("without a stand-in, the result names the kernel that did not run", async () => {
  const gpu = await dryRuntime({ builtins: "cpu" });
  await expect(loudness(gpu, new Float32Array(4), { window: 2 })).rejects.toMatchObject({
    code: "not-executed",
    message: expect.stringContaining("power"),
  });
});

test("a minute of sound fits in 32 MiB, and two are refused without a leak", async () => {
  const gpu = await dryRuntime({ memoryLimit: 32 * MIB, unexecuted: "zeros" });
  expect(await loudness(gpu, minutes(1), { window: 4800 })).toHaveLength(600);
  await expect(loudness(gpu, minutes(2), { window: 4800 })).rejects.toMatchObject({ code: "out-of-memory" });
});

test("a recording is uploaded once, and only the levels come back", async () => {
  const gpu = await dryRuntime({ unexecuted: "zeros" });
  const { entries } = await gpu.trace(() => loudness(gpu, new Float32Array(1024), { window: 256 }));
  // Submits, and the launches inside a built-in, may change between releases.
  const own = entries.filter(({ kind, label }) => (kind === "launch" ? label === "power" : kind !== "submit"));
  expect(own).toMatchSnapshot();
});
