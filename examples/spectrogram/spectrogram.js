// A short-time Fourier transform: cut the sound into frames that overlap, transform them all in one call, and paint.
import wgsl from "./spectrogram.wgsl";

/** The samples in a frame, and from one frame to the next. At 16 kHz these are 25 and 10 ms, as is usual for speech. */
export const [FRAME, HOP] = [400, 160];
/** The frequencies in the spectrum of a real frame. */
export const BINS = FRAME / 2 + 1;

/** @param {number} samples */
export const framesIn = (samples) => Math.floor((samples - FRAME) / HOP) + 1;

/** @param {import("sluice-gpu").Runtime} gpu */
export function createSpectrogram(gpu) {
  // Hann's window fades each frame in and out, so that its edges do not smear a tone over all frequencies.
  const hann = gpu.from(Float32Array.from({ length: FRAME }, (_, n) => Math.sin((Math.PI * n) / FRAME) ** 2));

  const module = gpu.module(wgsl);
  const constants = { FRAME, HOP };
  const [cut, paint] = [module.kernel("cut", { constants }), module.kernel("paint", { constants })];

  /**
   * @param {import("sluice-gpu").DeviceBuffer<"f32">} sound
   * @param {import("sluice-gpu").DeviceTexture} picture a column for each frame, and a row for each bin
   */
  return (sound, picture) =>
    gpu.scope(() => {
      const count = framesIn(sound.length);
      const frames = gpu.empty("f32", count * FRAME);
      cut.launch({ sound, hann, frames }, { threads: frames.length });
      const spectra = gpu.fft(frames, { shape: FRAME, real: true });
      paint.launch({ spectra, picture }, { threads: [count, BINS] });
    });
}
