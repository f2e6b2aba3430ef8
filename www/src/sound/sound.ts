import type { Described } from "../ui/sources.ts";

/** A sound whose recent past can be read again, so that new settings apply to the whole picture. */
export interface Sound extends Described {
  /** Samples a second. */
  rate: number;
  /** How many samples have passed. */
  position(): number;
  /** Fills `into` from the sample `start` on. Before the beginning there is silence. */
  read(start: number, into: Float32Array): void;
  /** A sound stands still until this is first called. */
  setRunning(isRunning: boolean): void;
}

/** Reads from samples that repeat without end, as `Sound.read` does. */
export function readLooped(samples: Float32Array, start: number, into: Float32Array): void {
  for (let i = 0; i < into.length; i++) into[i] = start + i < 0 ? 0 : samples[(start + i) % samples.length];
}
