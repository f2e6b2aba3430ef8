/**
 * What a suite is given.
 * @typedef {object} Run
 * @property {boolean} small tiny sizes, for a software GPU
 * @property {boolean} untuned leave tuning out
 * @property {boolean} exhaustive also time every configuration of each built-in
 * @property {boolean} verbose
 * @property {boolean} hasBaseline another build of Sluice is bundled beside this one
 * @property {string[]} peers
 * @property {RegExp} rows which rows of the comparisons to measure
 * @property {("dry" | "webgpu")[]} backends
 * @property {ReadonlySet<string>} features the adapter's
 * @property {Report} report
 * @property {() => import("../page/task-worker.js").TaskWorker} newWorker
 * @property {(task: string, request: object) => Promise<any>} runAlone in a worker of its own
 */

export const KIB = 2 ** 10;
export const MIB = 2 ** 20;
export const GIB = 2 ** 30;
const NONE = "–";

/** Three significant digits. @param {number | undefined} value */
export const figure = (value) => (Number.isFinite(value) ? String(Number(value.toPrecision(3))) : NONE);

/** @param {number} count */
export const withCommas = (count) => count.toLocaleString("en");

export const ratio = (a, b) => (Number.isFinite(a / b) ? `${(a / b).toFixed(2)}×` : NONE);

export const percent = (a, b) => (Number.isFinite(a / b) ? `${figure((100 * a) / b)}%` : NONE);

/** @param {number} bytes */
export function size(bytes) {
  const [unit, name] =
    bytes >= GIB ? [GIB, "GiB"] : bytes >= MIB ? [MIB, "MiB"] : bytes >= KIB ? [KIB, "KiB"] : [1, "B"];
  return `${figure(bytes / unit)} ${name}`;
}

/** Each of a result's counts, for one operation. */
export const countsEach = ({ counted = {}, operations } = {}) =>
  Object.values(counted).map((total) => figure(total / operations));

/** The values of a request's `isBaseline` to run it with. @param {Run} run */
export const buildsOf = (run) => (run.hasBaseline ? [false, true] : [false]);

const wasNotRun = (result) => result?.error?.startsWith("not run");

/** A table cell for a task's result, which may be a failure or missing. */
export function cell(result, describe = ({ ms }) => figure(ms)) {
  if (wasNotRun(result)) return "not run";
  if (result?.error) return result.timedOut ? "timed out" : "failed";
  return result && Object.keys(result).length > 0 ? describe(result) : NONE;
}

/** Prints Markdown. The reasons for failures follow the table in which they show. */
export class Report {
  sluiceFailed = false;
  /** @type {string[]} */
  #failures = [];

  /** @param {(text: string) => unknown} print */
  constructor(print) {
    this.print = print;
  }

  /** Notes a task's failure, if it is one, and gives the result back. @param {string} what */
  track(what, result, { isSluice = true } = {}) {
    if (result.error) {
      this.sluiceFailed ||= isSluice;
      this.#failures.push(
        `- ${what}${wasNotRun(result) ? "," : " failed:"} ${result.error.replace(/\s+/g, " ").slice(0, 300)}`,
      );
    }
    return result;
  }

  /** @param {string} caption @param {string[]} headings @param {unknown[][]} rows */
  table(caption, headings, rows) {
    if (rows.length === 0) return;
    const texts = [headings, ...rows].map((row) => row.map(String));
    const widths = headings.map((_, column) => Math.max(3, ...texts.map((row) => row[column].length)));
    const line = (row) => `| ${row.map((text, column) => text.padEnd(widths[column])).join(" | ")} |`;
    const lines = texts.map(line).toSpliced(1, 0, line(widths.map((width) => "-".repeat(width))));
    this.print(`\n${caption}\n\n${lines.join("\n")}`);
    this.list(this.#failures.splice(0));
  }

  /** @param {string[]} lines */
  list(lines) {
    if (lines.length > 0) this.print(`\n${lines.join("\n")}`);
  }
}
