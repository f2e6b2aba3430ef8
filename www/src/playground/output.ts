// Draws each kind of thing that a run shows.

import { drawChart } from "../ui/chart.ts";
import { element } from "../ui/dom.ts";
import { count, plural } from "../ui/format.ts";
import type { Output, Plot, Problem } from "./sandbox/messages.ts";

export function drawOutput(output: Output): HTMLElement {
  if (output.kind === "plot") return drawPlot(output);
  if (output.kind === "print") {
    const source = output.source ? [element("span", { className: "print-source" }, `${output.source}: `)] : [];
    return element("pre", {}, ...source, output.text);
  }
  const { pixels, width, height } = output;
  const canvas = element("canvas", { width, height, role: "img", ariaLabel: `An image of ${width} by ${height}` });
  canvas.getContext("2d")?.putImageData(new ImageData(pixels, width, height), 0, 0);
  return canvas;
}

function drawPlot({ points, length, gaps }: Plot): HTMLElement {
  const [indices, values] = [0, 1].map((part) => points.filter((_, i) => i % 2 === part));
  const finite = values.filter(Number.isFinite);
  if (finite.length === 0)
    return drawRemark("warn", "Nothing to plot", `${plural(length, "value")}, and none is finite.`);

  const [least, greatest] = [Math.min(...finite), Math.max(...finite)];
  // A flat line goes through the middle, between ticks that differ from it.
  const margin = least === greatest ? Math.abs(least) / 2 || 1 : 0;
  const [low, high] = [least - margin, greatest + margin];
  const format = tickFormat(low, high);
  const description = `A plot of ${plural(length, "value")}, from ${format(least)} to ${format(greatest)}`;
  const lines = [{ values, positions: indices.map((i) => i / Math.max(length - 1, 1)), className: "values" }];
  const { figure } = drawChart({ description, lines, low, high, format, ends: ["0", count(length - 1)] });
  const caption = `${count(gaps)} of ${count(length)} values ${gaps === 1 ? "is" : "are"} NaN or infinite, and left out.`;
  return element("figure", {}, figure, ...(gaps > 0 ? [element("figcaption", { className: "hint" }, caption)] : []));
}

/** Three digits of the axis's range, however large or small the values themselves are. */
function tickFormat(low: number, high: number): (value: number) => string {
  const magnitudeOf = (value: number) => Math.floor(Math.log10(Math.abs(value)));
  const lastDigit = magnitudeOf(Math.min(high - low, Number.MAX_VALUE)) - 2;
  return (value) => {
    const magnitude = magnitudeOf(value);
    if (magnitude < lastDigit) return "0";
    const notation = magnitude < -4 || magnitude > 9 ? "scientific" : "standard";
    const maximumSignificantDigits = Math.min(magnitude - lastDigit + 1, 21);
    return value.toLocaleString("en-US", { notation, maximumSignificantDigits });
  };
}

export function drawProblem({ title, message, places }: Problem): HTMLElement {
  const lines = [...new Set(places.map(({ line }) => line))].sort((a, b) => a - b);
  const where = `${lines.length > 1 ? "lines" : "line"} ${lines.join(" and ")}`;
  return drawRemark("bad", places.length > 0 ? `${title}: ${places[0].language}, ${where}` : title, message);
}

export const drawRemark = (tone: "good" | "warn" | "bad", title: string, words: string): HTMLElement =>
  element("p", { className: `notice ${tone}` }, element("strong", {}, title), "\n", words);
