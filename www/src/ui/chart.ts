// Lines are stretched SVG and labels are HTML, so a chart fits any width with its text at one size.

import { element } from "./dom.ts";

export interface Line {
  /** The line breaks at a value that is not finite. */
  values: ArrayLike<number>;
  /** Where each value lies, from 0 at the left to 1 at the right. By default they are evenly spaced. */
  positions?: ArrayLike<number>;
  className: string;
}

export interface Chart {
  description: string;
  lines: Line[];
  low: number;
  high: number;
  format(value: number): string;
  /** The labels at each end of the horizontal axis. */
  ends: [string, string];
}

/** Returns the figure, and its plotting area for marks of the caller's own. */
export function drawChart(chart: Chart): { figure: HTMLElement; area: HTMLElement } {
  const { low, high, format } = chart;
  const svg = svgElement("svg", { viewBox: "0 0 1000 1000", preserveAspectRatio: "none" });
  for (const line of chart.lines) {
    for (const stretch of unbrokenStretches(line, chart)) {
      // The first point comes twice, so that a lone one shows as a dot.
      const points = [stretch[0], ...stretch].join(" ");
      const [left, right] = [stretch[0][0], stretch[stretch.length - 1][0]];
      svg.append(
        svgElement("polygon", { points: `${left},1000 ${points} ${right},1000`, class: line.className }),
        svgElement("polyline", { points, class: line.className }),
      );
    }
  }
  const labels = (className: string, texts: string[]) =>
    element("div", { className }, ...texts.map((text) => element("span", {}, text)));
  const area = element("div", { className: "chart-area" }, svg);
  const figure = element(
    "div",
    { className: "chart", role: "img", ariaLabel: chart.description },
    labels("chart-y", [high, low / 2 + high / 2, low].map(format)),
    area,
    labels("chart-x", chart.ends),
  );
  return { figure, area };
}

/** The line's points in the units of the SVG, in a list for each stretch between its gaps. */
function unbrokenStretches({ values, positions }: Line, { low, high }: Chart): string[][][] {
  const stretches: string[][][] = [[]];
  for (let i = 0; i < values.length; i++) {
    const x = positions?.[i] ?? i / Math.max(values.length - 1, 1);
    // Halves keep the differences of the largest numbers finite.
    const y = 1 - (values[i] / 2 - low / 2) / (high / 2 - low / 2 || 1);
    if (Number.isFinite(y)) stretches[stretches.length - 1].push([x, y].map((share) => (share * 1000).toFixed(1)));
    else stretches.push([]);
  }
  return stretches.filter((stretch) => stretch.length > 0);
}

function svgElement(tag: string, attributes: Record<string, string>): SVGElement {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  return made;
}
