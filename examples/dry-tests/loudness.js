// The app: a level meter. It takes its runtime as an argument, so that a test can give it a dry one.
import power from "./power.wgsl";

/**
 * The level of each whole window of a recording, in decibels.
 * @param {import("sluice-gpu").Runtime} gpu
 * @param {Float32Array} recording
 * @param {{ window: number, gain?: number }} options
 * @returns {Promise<number[]>}
 */
export async function loudness(gpu, recording, { window, gain = 1 }) {
  const length = recording.length - (recording.length % window);
  const energies = await gpu.scope(() => {
    const samples = gpu.from(recording.subarray(0, length));
    const powers = gpu.empty("f32", length);
    gpu.kernel(power).launch({ gain, samples, powers }, { threads: length });
    return gpu.reduce(powers, "sum", { segment: window }).read();
  });
  return Array.from(energies, (energy) => 10 * Math.log10(energy / window));
}
