import { drawChart } from "../ui/chart.ts";
import { byId } from "../ui/dom.ts";

const LEVELS = 256;
/** A grade that stretches the levels leaves gaps between them, which would draw as a comb. */
const LEVELS_PER_POINT = 4;

/** Takes the counts of each brightness in the source, followed by those in the result. */
export function drawHistogram(counts: Uint32Array): void {
  const [before, after] = [summarise(counts.subarray(0, LEVELS)), summarise(counts.subarray(LEVELS))];
  // Steps of 4% keep the axis from changing at every frame.
  const high = Math.ceil(Math.max(...before.percents, ...after.percents) / 4) * 4;
  const means = `Mean brightness, of 255: ${before.mean.toFixed(1)} before, ${after.mean.toFixed(1)} after`;
  const { figure } = drawChart({
    description: "The share of pixels at each brightness, before and after",
    lines: [
      { values: before.percents, className: "reference" },
      { values: after.percents, className: "" },
    ],
    low: 0,
    high,
    format: (value) => `${value}%`,
    ends: ["Black", "White"],
  });
  byId("image-histogram").replaceChildren(figure);
  byId("image-means").textContent = means;
}

function summarise(counts: Uint32Array): { percents: Float64Array; mean: number } {
  const pixels = counts.reduce((sum, value) => sum + value, 0);
  const percents = new Float64Array(LEVELS / LEVELS_PER_POINT);
  counts.forEach((value, level) => (percents[Math.floor(level / LEVELS_PER_POINT)] += (100 * value) / pixels));
  return { percents, mean: counts.reduce((sum, value, level) => sum + value * level, 0) / pixels };
}
