// Measures rows of work on several contenders, one contender at a time, so that each has the GPU to itself.
import { cell, figure, percent } from "./report.js";

export const PEERS = { webgpu: "by hand", tfjs: "tfjs", ort: "ORT", jax: "jax-js" };

/** Hand-written WebGPU is the floor, not a library that one could choose. */
const LIBRARY_PEERS = ["tfjs", "ort", "jax"];
const LIMITS_MS = { untuned: 60_000, tuned: 120_000, exhaustive: 300_000, peer: 30_000 };

/**
 * @typedef {import("../work/inputs.js").Work & { sluiceOnly?: boolean }} Work
 * @typedef {{ work: Work, results: Record<string, any> }} Row results by Sluice's mode and by peer
 */

/** @param {import("./report.js").Run} run @returns {import("../tasks/measure.js").Effort} */
export const effortOf = ({ small }, maxCount) =>
  small ? { count: 3, samples: 1, everyVariant: true } : { sampleMs: 30, samples: 5, maxCount };

/** @param {import("./report.js").Run} run */
export const modesOf = (run) => [
  "untuned",
  ...(run.untuned ? [] : ["tuned"]),
  ...(run.exhaustive ? ["exhaustive"] : []),
];

/** @param {string} contender */
export const nameOf = (contender) => PEERS[contender] ?? `Sluice ${contender}`;

/**
 * @param {import("./report.js").Run} run @param {Work[]} works
 * @param {import("../tasks/measure.js").Effort} effort @param {string[]} [modes]
 * @returns {Promise<Row[]>}
 */
export async function compare(run, works, effort, modes = modesOf(run)) {
  const rows = works.filter(({ label }) => run.rows.test(label)).map((work) => ({ work, results: {} }));
  for (const contender of [...modes, ...run.peers]) {
    const isSluice = modes.includes(contender);
    const who = isSluice ? { library: "sluice", options: { mode: contender } } : { library: contender, options: {} };
    const worker = run.newWorker();
    for (const { work, results } of rows.filter(({ work }) => isSluice || !work.sluiceOnly)) {
      const limitMs = LIMITS_MS[isSluice ? contender : "peer"];
      const result = await worker.run("measure.measure", { ...who, work, effort }, limitMs);
      const what = `${nameOf(contender)}, ${work.label}`;
      results[contender] = run.report.track(what, result, { isSluice });
      // A configuration may refuse a shape, but none may be wrong, even if another one won.
      const wrong = result.error ? [] : (result.tried ?? []).filter(({ error }) => error?.startsWith("wrong result"));
      for (const variant of wrong) run.report.track(`${what}, ${variant.name}`, variant, { isSluice });
    }
    worker.close();
  }
  return rows;
}

/** NaN where no library has a figure. @param {Row} row */
export function bestPeerMs({ results }) {
  const times = LIBRARY_PEERS.map((peer) => results[peer]?.ms).filter(Number.isFinite);
  return times.length > 0 ? Math.min(...times) : NaN;
}

/** @param {import("./report.js").Run} run @param {Row[]} rows */
export function printTimes(run, rows, caption) {
  const contenders = [...modesOf(run), ...run.peers];
  const times = rows.map(({ work, results }) => [work.label, ...contenders.map((name) => cell(results[name]))]);
  run.report.table(caption, ["", ...contenders.map(nameOf)], times);
}

/** What tuning took and chose, and with `verbose` every configuration and setting that was tried. */
export function printTuning(run, rows) {
  const winners = rows
    .filter(({ results }) => results.tuned?.tuning || results.exhaustive?.ms)
    .map(({ work, results: { tuned, exhaustive } }) => [
      work.label,
      figure(tuned?.tuning?.ms / 1000),
      tuned?.tuning?.reports.map(({ best }) => compact(best)).join("; ") ?? "",
      ...(run.exhaustive ? [compact(exhaustive.name ?? ""), percent(exhaustive.ms, tuned?.ms)] : []),
    ]);
  const headings = ["", "s", "winner", ...(run.exhaustive ? ["exhaustive winner", "tuned ÷ its speed"] : [])];
  run.report.table(
    "Tuning. The rows share a runtime, so a kernel is compiled in the first that uses it.",
    headings,
    winners,
  );
  if (run.verbose) printDetails(run, rows);
}

/** @param {import("./report.js").Run} run @param {Row[]} rows */
export function printDetails(run, rows) {
  for (const { work, results } of rows) {
    const byTuner = (results.tuned?.tuning?.reports ?? []).flatMap(({ results }) =>
      results.map(
        ({ config, ms, status, reason }) => `tuner, ${compact(config)}: ${figure(ms)} ms, ${reason ?? status}`,
      ),
    );
    const byBenchmark = Object.entries(results).flatMap(([contender, { tried = [] }]) =>
      tried.map(({ name, ms, count, error }) => {
        const outcome = error?.slice(0, 100) ?? `${figure(ms)} ms in chains of ${count}`;
        return `${nameOf(contender)}${name ? `, ${compact(name)}` : ""}: ${outcome}`;
      }),
    );
    run.report.list([work.label, ...[...byTuner, ...byBenchmark].map((line) => `- ${line}`)]);
  }
}

/** @param {string | object} config */
const compact = (config) => (typeof config === "string" ? config : JSON.stringify(config)).replace(/["{}]/g, "");
