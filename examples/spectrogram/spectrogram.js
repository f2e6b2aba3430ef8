// A short-time Fourier transform: cut the sound into frames that overlap, transform them all in one call, and paint.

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

  const cut = gpu.kernel(`
    @group(0) @binding(0) var<storage> sound: array<f32>;
    @group(0) @binding(1) var<storage> hann: array<f32>;
    @group(0) @binding(2) var<storage, read_write> frames: array<f32>;
    @compute @workgroup_size(64) fn cut(@builtin(global_invocation_id) id: vec3u) {
      if (id.x >= arrayLength(&frames)) { return; }
      let n = id.x % ${FRAME};
      frames[id.x] = hann[n] * sound[id.x / ${FRAME} * ${HOP} + n];
    }`);

  const paint = gpu.kernel(`
    @group(0) @binding(0) var<storage> spectra: array<vec2f>;
    @group(0) @binding(1) var picture: texture_storage_2d<rgba8unorm, write>;
    @compute @workgroup_size(8, 8) fn paint(@builtin(global_invocation_id) id: vec3u) {
      if (any(id.xy >= textureDimensions(picture))) { return; }
      // Through this window, a tone of amplitude 1 has a magnitude of a quarter of the frame's length.
      let amplitude = length(spectra[id.x * ${BINS} + ${BINS - 1} - id.y]) / ${FRAME / 4};
      // An amplitude of 1 is white, and one of 1/1024, which is 60 dB less, is black.
      let level = saturate(1 + log2(max(amplitude, 1e-9)) / 10);
      textureStore(picture, id.xy, vec4(level, level * level, level * level * level, 1));
    }`);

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
