import { CLIP_RATE, SECONDS_SHOWN } from "./scale.ts";
import { type Sound, readLooped } from "./sound.ts";

/** A recording that repeats. It keeps time by the clock, so that it stays with the speaker however slow the frames are. */
export class Clip implements Sound {
  readonly rate = CLIP_RATE;
  /** The position when the clip was last started, stopped or moved. */
  #base: number;
  #runsSince?: number;

  constructor(
    readonly samples: Float32Array<ArrayBuffer>,
    readonly description: string,
  ) {
    // It begins a picture's length in, so that there is something to see before it runs.
    this.#base = Math.min(samples.length, SECONDS_SHOWN * this.rate);
  }

  get duration(): number {
    return this.samples.length / this.rate;
  }

  /** The seconds into the present round. The end of one round counts as that, and not as the start of the next. */
  get seconds(): number {
    return (((this.position() - 1) % this.samples.length) + 1) / this.rate;
  }

  /** It stays in the present round, so that the picture still has the round before on its left. */
  set seconds(value: number) {
    const { length } = this.samples;
    const roundStart = Math.floor((this.position() - 1) / length) * length;
    this.moveTo(roundStart + Math.min(Math.max(Math.round(value * this.rate), 1), length));
  }

  moveTo(position: number): void {
    this.#base = position;
    if (this.#runsSince !== undefined) this.#runsSince = performance.now();
  }

  position(): number {
    const ms = this.#runsSince === undefined ? 0 : performance.now() - this.#runsSince;
    return this.#base + Math.floor((ms / 1000) * this.rate);
  }

  read(start: number, into: Float32Array): void {
    readLooped(this.samples, start, into);
  }

  setRunning(isRunning: boolean): void {
    this.#base = this.position();
    this.#runsSince = isRunning ? performance.now() : undefined;
  }
}
