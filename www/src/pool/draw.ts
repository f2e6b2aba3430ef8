import type { PoolBuffer } from "sluice-gpu";
import { drawChart } from "../ui/chart.ts";
import { byId, element } from "../ui/dom.ts";
import { bytes, count, plural, rounded } from "../ui/format.ts";
import type { Step } from "./record.ts";

const CAUSES: Record<string, string | undefined> = {
  launches: "The batch reached its limit of launches",
  lockedBuffers: "Too many buffers were locked",
  lockedBytes: "Too many bytes were locked",
  uploadedBytes: "Too many bytes were uploaded",
  write: "A large write met a locked buffer",
  flush: "The workload ended, and called flush()",
};
/** The chart's axis ends at a multiple of this, so that its labels are round. */
const AXIS_STEP_BYTES = 2 ** 21;
/** A block's width shows its buffer's size. */
const BYTES_PER_PIXEL = 4608;

/** Draws a recording beside the same workload with no thresholds. Returns a function that shows one step. */
export function drawRecording(steps: Step[], unbounded: Step[]): (place: number) => void {
  const [reserved, reference] = [steps, unbounded].map((run) => run.map(({ stats }) => stats.bytesReserved));
  const [peak, referencePeak] = [Math.max(...reserved), Math.max(...reference)];
  const submits = steps.flatMap((step, place) => step.submits.map((cause) => ({ cause, place })));
  const verdict = verdictOf(peak, referencePeak, submits.length);
  byId("verdict").textContent = verdict;

  const { figure, area } = drawChart({
    description: verdict,
    lines: [
      { values: reference, className: "reference" },
      { values: reserved, className: "recorded" },
    ],
    low: 0,
    high: Math.ceil(Math.max(peak, referencePeak, 1) / AXIS_STEP_BYTES) * AXIS_STEP_BYTES,
    format: bytes,
    ends: ["First call", `Call ${steps.length - 1}`],
  });
  const leftOf = (place: number) => `${(place / (steps.length - 1)) * 100}%`;
  const cursor = element("i", { className: "cursor" });
  area.append(
    ...submits.map(({ place }) => element("i", { className: "tick", style: `left: ${leftOf(place)}` })),
    cursor,
  );
  byId("pool-chart").replaceChildren(figure);

  const rows = submits.map(({ cause, place }) => {
    const parts = [element("span", {}, `Call ${place}`), element("code", {}, cause)];
    return element("li", {}, ...parts, element("span", {}, CAUSES[cause] ?? ""));
  });
  byId("submits").replaceChildren(...(rows.length > 0 ? rows : ["No work was recorded, so nothing was submitted."]));

  // The blocks get room for the fullest step, so that the page does not jump during playback.
  const blocks = byId("blocks");
  blocks.style.minHeight = "";
  drawBlocks(steps[reserved.indexOf(peak)].buffers);
  blocks.style.minHeight = `${blocks.offsetHeight}px`;

  return (place) => {
    const { action, buffers, stats, submits: causes } = steps[place];
    cursor.style.left = leftOf(place);
    rows.forEach((row, index) => row.classList.toggle("ahead", submits[index].place > place));
    byId("step-words").textContent = `Call ${place}: ${action}${causes.length > 0 ? ", submit" : ""}`;
    byId("held").textContent = bytes(stats.bytesInUse);
    byId("reserved").textContent = bytes(stats.bytesReserved);
    byId("locked").textContent = count(stats.lockedBuffers);
    byId("submit-count").textContent = count(stats.submits);
    drawBlocks(buffers);
  };
}

function drawBlocks(buffers: PoolBuffer[]): void {
  const blocks = byId("blocks");
  const inUse = buffers.filter(({ isInUse }) => isInUse).length;
  blocks.ariaLabel = `${plural(buffers.length, "buffer")}, ${inUse} in use`;
  blocks.replaceChildren(
    ...buffers.map(({ id, byteLength, isInUse, isLocked }) =>
      element("i", {
        className: `block${isInUse ? " used" : ""}${isLocked ? " locked" : ""}`,
        title: `Buffer ${id}, ${bytes(byteLength)}`,
        style: `--width: ${byteLength / BYTES_PER_PIXEL}px`,
      }),
    ),
  );
}

function verdictOf(peak: number, referencePeak: number, submits: number): string {
  const facts = `Memory peaks at ${bytes(peak)}, with ${plural(submits, "submit")}.`;
  if (referencePeak <= peak) return `${facts} That is as much as with no thresholds.`;
  const times = rounded(referencePeak / peak);
  return `${facts} With no thresholds it reaches ${bytes(referencePeak)}, ${times} times as much.`;
}
