import type { StaticProperties } from "sluice-gpu";
import { canPaintOnGpu } from "./painters.ts";

export interface Scale {
  least: number;
  first: number;
  most: number;
  launchesPerFrame: number;
  /** Firefox reports finished work late, so a fast GPU needs several frames under way. */
  framesUnderWay: number;
  pixelRatio: number;
}

export function scaleFor(properties: StaticProperties): Scale {
  const pixelRatio = Math.min(devicePixelRatio, 2);
  if (!canPaintOnGpu(properties))
    return { least: 1000, first: 3000, most: 4000, launchesPerFrame: 1, framesUnderWay: 1, pixelRatio };
  if (properties.isSoftware)
    return { least: 6000, first: 12_000, most: 48_000, launchesPerFrame: 8, framesUnderWay: 2, pixelRatio: 1 };
  return { least: 12_000, first: 64_000, most: 256_000, launchesPerFrame: 16, framesUnderWay: 10, pixelRatio };
}

const WINDOW_MS = 700;
const SLOW_FPS = 28;
const SMOOTH_FPS = 55;
/** Few enough that the first frames, which run before the browser has optimised the code, soon drop out. */
const KEPT_FRAMES = 90;
const COARSEST_CLOCK_MS = 1.1;

/** A mean, because the clock is about as coarse as the work is long. It leaves out frames in which the thread was interrupted. */
function typical(times: number[]): number {
  const median = times.toSorted((a, b) => a - b)[times.length >> 1];
  const kept = times.filter((ms) => ms <= median * 2 + COARSEST_CLOCK_MS);
  return kept.reduce((sum, ms) => sum + ms) / kept.length;
}

/** Measures frames, and moves the particle count to what the device keeps up with. */
export class Pace {
  count: number;
  framesPerSecond = 0;
  /**
   * The time to launch and submit a frame's work. It is not divided by the launches, since most of it goes to the first
   * launch and to the submit, which find the processor's caches cold.
   */
  busyMs = 0;
  readonly #scale: Scale;
  #ceiling: number;
  #window = { frames: 0, ms: 0 };
  readonly #recentBusyMs: number[] = [];

  constructor(scale: Scale) {
    this.#scale = scale;
    this.count = scale.first;
    this.#ceiling = scale.most;
  }

  /** Returns whether there are new figures. */
  addFrame(frameMs: number, busyMs: number): boolean {
    const window = this.#window;
    window.frames++;
    window.ms += frameMs;
    if (this.#recentBusyMs.push(busyMs) > KEPT_FRAMES) this.#recentBusyMs.shift();
    if (window.ms < WINDOW_MS) return false;

    const wasSlow = this.framesPerSecond > 0 && this.framesPerSecond < SLOW_FPS;
    this.framesPerSecond = (window.frames * 1000) / window.ms;
    this.busyMs = typical(this.#recentBusyMs);
    this.#window = { frames: 0, ms: 0 };
    if (this.framesPerSecond < SLOW_FPS) {
      this.count = Math.max(this.#times(0.7), this.#scale.least);
      // One slow moment may be another program's doing. Two in a row mark the device's limit.
      if (wasSlow) this.#ceiling = this.count;
    } else if (this.framesPerSecond > SMOOTH_FPS) {
      this.count = Math.min(this.#times(1.4), this.#ceiling);
    }
    return true;
  }

  #times(factor: number): number {
    return Math.round((this.count * factor) / 1000) * 1000;
  }
}
