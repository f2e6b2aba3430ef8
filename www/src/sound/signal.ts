// The view's own sound. Each voice draws another figure: ladders of overtones, a waving line, a slope and thin uprights.

import { Clip } from "./clip.ts";
import { CLIP_RATE } from "./scale.ts";

const SECONDS = 12;
const TURN = 2 * Math.PI;
/** In semitones from the A of 440 Hz. */
const MELODY = [0, 3, 7, 12, 10, 7, 3, 5, -2, 2, 5, 10, 7, 5, 2, -5];
const BASS = [-12, -16, -14, -17];

const hertzOf = (semitones: number): number => 440 * 2 ** (semitones / 12);

let made: Float32Array<ArrayBuffer> | undefined;

export function signalClip(): Clip {
  const description = "A synthesised tune with a sweep and clicks. You can also drop an audio file here.";
  return new Clip((made ??= compose()), description);
}

function compose(): Float32Array<ArrayBuffer> {
  const samples = new Float32Array(SECONDS * CLIP_RATE);
  /** A voice gets the seconds since its start. It fades in and out, so that only the clicks click. */
  function add(start: number, seconds: number, fade: number, voice: (t: number) => number): void {
    const first = Math.round(start * CLIP_RATE);
    for (let i = 0; i < seconds * CLIP_RATE; i++) {
      const t = i / CLIP_RATE;
      const gain = Math.min(t / fade, (seconds - t) / fade, 1);
      samples[(first + i) % samples.length] += gain * gain * (3 - 2 * gain) * voice(t);
    }
  }

  MELODY.forEach((note, beat) => add(beat * 0.75, 0.9, 0.02, pluck(hertzOf(note))));
  BASS.map(hertzOf).forEach((hertz, bar) => add(bar * 3, 2.9, 0.3, (t) => 0.02 * Math.sin(TURN * hertz * t)));
  // The phase is the integral of the frequency, which here doubles every 0.6 seconds.
  const growth = Math.LN2 / 0.6;
  add(0.4, 4.6, 0.4, (t) => 0.02 * Math.sin(((TURN * 70) / growth) * Math.exp(growth * t)));
  add(5.6, 5.2, 0.6, (t) => 0.015 * Math.sin(TURN * 7000 * t + 1300 * Math.sin(TURN * 1.3 * t)));
  for (let beat = 0; beat < 8; beat++) add(beat * 1.5 + 0.375, 0.06, 0.001, click());
  return samples;
}

/** A string: its higher overtones are weaker, and die sooner. */
function pluck(hertz: number): (t: number) => number {
  return (t) => {
    let [sum, gain] = [0, 0.4 * Math.exp(-2.5 * t)];
    const falloff = 0.42 * Math.exp(-1.2 * t);
    for (let overtone = 1; overtone <= 6; overtone++, gain *= falloff) {
      sum += gain * Math.sin(TURN * hertz * overtone * t);
    }
    return sum;
  };
}

/** A burst of noise. Its generator has a fixed seed, so that the sound is the same at every visit. */
function click(): (t: number) => number {
  let state = 1;
  return (t) => {
    state = (state * 48271) % 2147483647;
    return 0.12 * Math.exp(-70 * t) * (state / 2 ** 30 - 1);
  };
}
