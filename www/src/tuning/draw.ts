import { type Bar, drawBars } from "../ui/bars.ts";
import { byId } from "../ui/dom.ts";
import { count, flops, rounded } from "../ui/format.ts";
import type { Finding, Row } from "./finding.ts";
import type { Subject } from "./subjects.ts";

/** While a search runs, bars keep their places, and those still to come have a row too. */
export function drawRunning(subject: Subject, rows: Row[]): void {
  const fastest = Math.min(...timesOf(rows));
  const isLeftOut = ({ status, reason }: Row) => status === "skipped" && reason !== undefined;
  const bars = rows.filter((row) => !isLeftOut(row)).map((row) => barOf(subject, row, row.ms === fastest));
  drawBars(byId("configs"), bars);
  drawSkipped(rows.filter(isLeftOut));
  drawFigures(subject, rows);
}

/** Once a search has ended, the bars are ranked, and nothing is waiting any more. */
export function drawFinding(subject: Subject, finding?: Finding): void {
  const rows = finding?.rows ?? [];
  const bars = rows.flatMap((row, place) =>
    row.status === "skipped" ? [] : barOf(subject, row, place === finding?.winner),
  );
  drawBars(byId("configs"), bars.sort(byRank));
  drawSkipped(rows.filter(({ status }) => status === "skipped"));
  drawFigures(subject, rows);
}

const timesOf = (rows: Row[]): number[] => rows.flatMap(({ ms }) => (ms ? [ms] : []));
const speedOf = ({ shape: [m, n, k] }: Subject, ms: number): string => flops(2 * m * n * k, ms);
const isRejected = ({ status }: Row): boolean => status === "failed" || status === "wrong-result";

function barOf(subject: Subject, row: Row, isBest: boolean): Bar {
  const { label, status, ms, reason } = row;
  if (isRejected(row))
    return { label, text: `${status === "failed" ? "Failed" : "Wrong result"}: ${reason}`, tone: "bad" };
  if (!ms) return { label, text: status === "skipped" ? "waiting" : "not timed", tone: "waiting" };
  return { label, length: 1 / ms, text: speedOf(subject, ms), tone: isBest ? "best" : "plain" };
}

/** The longest bar comes first and the rejected come last. The winner comes before any that tie with it. */
function byRank(one: Bar, other: Bar): number {
  const rankOf = ({ length, tone }: Bar) => length ?? (tone === "bad" ? -1 : 0);
  return rankOf(other) - rankOf(one) || Number(other.tone === "best") - Number(one.tone === "best");
}

function drawSkipped(skipped: Row[]): void {
  const reasons = skipped.map(({ reason }) => reason ?? "the search did not finish");
  byId("skipped").textContent = [...new Set(reasons)]
    .map((reason) => `${reasons.filter((other) => other === reason).length} skipped: ${reason}.`)
    .join(" ");
}

function drawFigures(subject: Subject, rows: Row[]): void {
  const times = timesOf(rows);
  const [fastest, slowest] = [Math.min(...times), Math.max(...times)];
  byId("fastest").textContent = times.length > 0 ? speedOf(subject, fastest) : "–";
  byId("spread").textContent = times.length > 1 ? `${rounded(slowest / fastest)}×` : "–";
  byId("measured-count").textContent = rows.length > 0 ? `${times.length} of ${rows.length}` : "–";
  byId("rejected-count").textContent = rows.length > 0 ? count(rows.filter(isRejected).length) : "–";
}
