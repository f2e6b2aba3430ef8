import type { TuneReport } from "sluice-gpu";
import { type Bar, drawBars } from "../ui/bars.ts";
import { byId } from "../ui/dom.ts";
import { count, flops, rounded } from "../ui/format.ts";
import type { Subject } from "./subjects.ts";

type Results = TuneReport["results"];

/** Names any configuration by its fields, leaving out those that are off. */
export function labelOf(config: unknown): string {
  if (typeof config !== "object" || !config) return `tile ${config}×${config}`;
  const { family, ...fields } = config as Record<string, unknown>;
  const words = Object.entries(fields)
    .filter(([, value]) => value)
    .map(([name, value]) => (value === true ? name : `${name} ${[value].flat().join("×")}`));
  return [family === "tiled" ? undefined : family, ...words].filter(Boolean).join(", ");
}

const rankOf = ({ length, tone }: Bar): number => length ?? (tone === "bad" ? -1 : 0);

/** While tuning runs, bars keep their places. With the `winner`, they are ranked. */
export function drawResults({ shape: [m, n, k] }: Subject, results: Results, winner?: string): void {
  const times = results.flatMap(({ ms }) => (ms ? [ms] : []));
  const [fastest, slowest] = [Math.min(...times), Math.max(...times)];
  const speed = (ms: number) => flops(2 * m * n * k, ms);
  const isFinal = winner !== undefined;

  const barOf = ({ config, status, ms, reason }: Results[number]): Bar => {
    const label = labelOf(config);
    if (status === "skipped") return { label, text: "waiting", tone: "waiting" };
    if (status !== "ok")
      return { label, text: `${status === "failed" ? "Failed" : "Wrong result"}: ${reason}`, tone: "bad" };
    if (!ms) return { label, text: "not timed", tone: "waiting" };
    const isBest = isFinal ? label === winner : ms === fastest;
    return { label, length: 1 / ms, text: speed(ms), tone: isBest ? "best" : "plain" };
  };
  const skipped = results.filter(({ status, reason }) => status === "skipped" && (reason || isFinal));
  const bars = results.filter((result) => !skipped.includes(result)).map(barOf);
  if (isFinal) bars.sort((one, other) => rankOf(other) - rankOf(one));
  drawBars(byId("configs"), bars);

  const reasons = skipped.map(({ reason }) => reason);
  byId("skipped").textContent = [...new Set(reasons)]
    .map((reason) => `${reasons.filter((other) => other === reason).length} skipped: ${reason}.`)
    .join(" ");
  byId("fastest").textContent = times.length > 0 ? speed(fastest) : "–";
  byId("spread").textContent = times.length > 1 ? `${rounded(slowest / fastest)}×` : "–";
  byId("measured-count").textContent = results.length > 0 ? `${times.length} of ${results.length}` : "–";
  byId("rejected-count").textContent =
    results.length > 0 ? count(bars.filter(({ tone }) => tone === "bad").length) : "–";
}
