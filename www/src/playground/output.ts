import { drawChart } from "../ui/chart.ts";
import { element } from "../ui/dom.ts";
import { count, rounded } from "../ui/format.ts";
import type { Output } from "./sandbox/messages.ts";

export function drawOutput(output: Output): HTMLElement {
  if (output.kind === "print") return element("pre", {}, output.text);
  if (output.kind === "plot") return drawPlot(output.values, output.length);
  const { pixels, width, height } = output;
  const canvas = element("canvas", { width, height, role: "img", ariaLabel: `An image of ${width} by ${height}` });
  canvas.getContext("2d")?.putImageData(new ImageData(pixels, width, height), 0, 0);
  return canvas;
}

function drawPlot(values: Float64Array, length: number): HTMLElement {
  const finite = values.filter(Number.isFinite);
  const [low, high] = finite.length > 0 ? [Math.min(...finite), Math.max(...finite)] : [0, 0];
  const description = `A plot of ${count(length)} values, from ${rounded(low)} to ${rounded(high)}`;
  // Next to the range, a tiny value is zero, and would only make a long label.
  const format = (value: number) => rounded(Math.abs(value) < (high - low) / 1000 ? 0 : value);
  const lines = [{ values, className: "values" }];
  return drawChart({ description, lines, low, high, format, ends: ["0", count(Math.max(length - 1, 0))] }).figure;
}

export const drawRemark = (tone: "warn" | "bad", title: string, words: string): HTMLElement =>
  element("p", { className: `notice ${tone}` }, element("strong", {}, title), "\n", words);
