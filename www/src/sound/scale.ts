// The extent of the picture, which the kernels, the sources and the labels must agree on.

/** How much of the past the picture holds. */
export const SECONDS_SHOWN = 10;
/** Files are resampled to this, and the signal is made at it. */
export const CLIP_RATE = 32_000;

export interface Scale {
  /** In hertz. */
  low: number;
  high: number;
  isLogarithmic: boolean;
  /** The frequencies that get a label. */
  ticks: number[];
}

export const SCALES: Record<string, Scale> = {
  log: { low: 40, high: 16_000, isLogarithmic: true, ticks: [50, 100, 200, 500, 1000, 2000, 5000, 10_000] },
  linear: { low: 0, high: 16_000, isLogarithmic: false, ticks: [0, 4000, 8000, 12_000, 16_000] },
  speech: { low: 0, high: 4000, isLogarithmic: false, ticks: [0, 1000, 2000, 3000, 4000] },
};

/** From 0 at the bottom of the picture to 1 at the top. It is the inverse of `bin_at` in paint.wgsl. */
export function heightOf(hertz: number, { low, high, isLogarithmic }: Scale): number {
  const within = Math.min(Math.max(hertz, low), high);
  return isLogarithmic ? Math.log(within / low) / Math.log(high / low) : (within - low) / (high - low);
}
