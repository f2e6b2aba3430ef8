import { assert } from "chai";
import { BINS, FRAME, HOP } from "../../../examples/spectrogram/spectrogram.js";
import { check, pixelsOf } from "./support.js";

const PITCH = 5000;

/** The red byte of one bin of one frame, by the transform's definition. */
function redOf(sound, frame, bin) {
  let [real, imaginary] = [0, 0];
  for (let n = 0; n < FRAME; n++) {
    const sample = sound[frame * HOP + n] * (0.5 - 0.5 * Math.cos((2 * Math.PI * n) / FRAME));
    real += sample * Math.cos((2 * Math.PI * bin * n) / FRAME);
    imaginary -= sample * Math.sin((2 * Math.PI * bin * n) / FRAME);
  }
  const level = 1 + Math.log2(Math.hypot(real, imaginary) / (FRAME / 4)) / 10;
  return 255 * Math.min(Math.max(level, 0), 1);
}

check(async () => {
  const { synthesize } = await import("../../../examples/spectrogram/main.js");
  Object.assign(document.querySelector("input"), { value: PITCH }).dispatchEvent(new Event("input"));
  // Work on a wrapped texture is submitted by the next microtask.
  await null;
  const canvas = document.querySelector("canvas");
  const [shown, sound] = [pixelsOf(canvas), synthesize(PITCH)];
  const shownAt = (frame, bin) => shown[4 * ((BINS - 1 - bin) * canvas.width + frame)];
  // A bin is 40 Hz wide, and the tone is 20 dB below white.
  assert.closeTo(shownAt(0, PITCH / 40), 170, 1);
  for (const frame of [0, 123, 374, canvas.width - 1]) {
    for (let bin = 0; bin < BINS; bin++) {
      assert.closeTo(shownAt(frame, bin), redOf(sound, frame, bin), 1, `bin ${bin} of frame ${frame}`);
    }
  }
});
