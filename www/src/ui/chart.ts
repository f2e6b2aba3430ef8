// Lines are stretched SVG and labels are HTML, so a chart fits any width with its text at one size.

import { element } from "./dom.ts";

export interface Chart {
  description: string;
  lines: { values: ArrayLike<number>; className: string }[];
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
  for (const { values, className } of chart.lines) {
    const points = Array.from(values, (value, i) => {
      const [x, y] = [i / Math.max(values.length - 1, 1), 1 - (value - low) / (high - low || 1)];
      return Number.isFinite(y) ? `${(x * 1000).toFixed(1)},${(y * 1000).toFixed(1)}` : "";
    }).join(" ");
    svg.append(
      svgElement("polygon", { points: `0,1000 ${points} 1000,1000`, class: className }),
      svgElement("polyline", { points, class: className }),
    );
  }
  const labels = (className: string, texts: string[]) =>
    element("div", { className }, ...texts.map((text) => element("span", {}, text)));
  const area = element("div", { className: "chart-area" }, svg);
  const figure = element(
    "div",
    { className: "chart", role: "img", ariaLabel: chart.description },
    labels("chart-y", [high, (low + high) / 2, low].map(format)),
    area,
    labels("chart-x", chart.ends),
  );
  return { figure, area };
}

function svgElement(tag: string, attributes: Record<string, string>): SVGElement {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  return made;
}
