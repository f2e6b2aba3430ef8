import { MOST_POINTS, type Plot } from "./messages.ts";

/** Each run of values gives up to three points. */
const MOST_RUNS = Math.floor(MOST_POINTS / 3);

/** Thins a long list to the least and the greatest value of each run, and its first gap, so that no spike is lost. */
export function plotOf(values: ArrayLike<number>): Plot {
  const { length } = values;
  const runLength = Math.ceil(length / MOST_RUNS);
  const points: number[] = [];
  let gaps = 0;
  for (let start = 0; start < length; start += runLength) {
    let least: number | undefined, greatest: number | undefined, gap: number | undefined;
    for (let i = start; i < Math.min(start + runLength, length); i++) {
      if (!Number.isFinite(values[i])) {
        gaps++;
        gap ??= i;
        continue;
      }
      if (least === undefined || values[i] < values[least]) least = i;
      if (greatest === undefined || values[i] >= values[greatest]) greatest = i;
    }
    const kept = [...new Set([least, greatest, gap])].filter((i) => i !== undefined).sort((a, b) => a - b);
    points.push(...kept.flatMap((i) => [i, values[i]]));
  }
  return { kind: "plot", points: Float64Array.from(points), length, gaps };
}
