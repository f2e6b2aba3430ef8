// Measures rows of work on several contenders. Only one works at a time, so that it has the GPU to itself.
import { takeTurns } from "../page/task-worker.js";
import { cell, figure, percent, ratio } from "./report.js";

export const PEERS = {
  webgpu: "by hand",
  tfjs: "tfjs",
  ort: "ORT",
  jax: "jax-js",
  playcanvas: "PlayCanvas",
  three: "three.js",
  luma: "luma.gl",
};

/** Hand-written WebGPU is the floor, not a library that one could choose. */
const LIBRARY_PEERS = Object.keys(PEERS).filter((name) => name !== "webgpu");
/** These have only primitives, so they are not loaded for launches or products. */
const SPECIALISTS = ["playcanvas", "three", "luma"];
const LIMITS_MS = { untuned: 60_000, tuned: 120_000, exhaustive: 300_000, peer: 30_000 };

/**
 * @typedef {import("../work/inputs.js").Work & { sluiceOnly?: boolean }} Work
 * @typedef {{ work: Work, results: Record<string, any> }} Row results by contender: a mode of Sluice, the
 *   `baselineOf` one, or a peer
 */

/** @param {import("./report.js").Run} run @returns {import("../tasks/measure.js").Effort} */
export const effortOf = ({ small }, maxCount, sampleMs = 30) =>
  small ? { count: 3, samples: 1, everyVariant: true } : { sampleMs, samples: 5, maxCount };

/** @param {import("./report.js").Run} run */
export const modesOf = (run) => [
  "untuned",
  ...(run.untuned ? [] : ["tuned"]),
  ...(run.exhaustive ? ["exhaustive"] : []),
];

/** @param {string} mode */
export const baselineOf = (mode) => `baseline ${mode}`;

/** @param {string} contender */
export const nameOf = (contender) => PEERS[contender] ?? (contender in LIMITS_MS ? `Sluice ${contender}` : contender);

/** The modes in which the baseline runs too. */
const comparedModes = (run, modes) => modes.filter((mode) => run.hasBaseline && mode !== "exhaustive");

/** The members of a group alternate their samples, because their ratios matter to within a few percent. */
function groupsOf(run, modes) {
  const peer = (library) => ({ name: library, library, options: {} });
  const groups = modes.map((mode) => [
    { name: mode, library: "sluice", options: { mode } },
    ...comparedModes(run, [mode]).map(() => ({
      name: baselineOf(mode),
      library: "sluice",
      options: { mode, isBaseline: true },
    })),
    ...run.peers.filter((name) => name === "webgpu" && mode === "untuned").map(peer),
  ]);
  return [...groups, ...run.peers.filter((name) => name !== "webgpu").map((name) => [peer(name)])];
}

/**
 * @param {import("./report.js").Run} run @param {Work[]} works
 * @param {import("../tasks/measure.js").Effort} effort @param {string[]} [modes]
 * @returns {Promise<Row[]>}
 */
export async function compare(run, works, effort, modes = modesOf(run)) {
  const rows = works.filter(({ label }) => run.rows.test(label)).map((work) => ({ work, results: {} }));
  for (const group of groupsOf(run, modes)) {
    const members = group.map((contender) => ({ ...contender, worker: run.newWorker() }));
    const limitMs = LIMITS_MS[group[0].name] ?? LIMITS_MS.peer;
    for (const { work, results } of rows) {
      const entered = members.filter(({ library }) => takesPart(library, work));
      const entrants = entered.map(({ worker, library, options }) => [worker, { library, options, work, effort }]);
      for (const [index, result] of (await takeTurns("measure.measure", entrants, limitMs)).entries()) {
        const { name, library } = entered[index];
        results[name] = result;
        trackFailures(run, `${nameOf(name)}, ${work.label}`, result, { isSluice: library === "sluice" });
      }
    }
    for (const { worker } of members) worker.close();
  }
  return rows;
}

/** @param {string} library @param {Work} work */
function takesPart(library, { op, sluiceOnly, quantized }) {
  if (sluiceOnly) return library === "sluice";
  if (quantized) return library === "sluice" || library === "ort";
  return !SPECIALISTS.includes(library) || !["launch", "gemm"].includes(op);
}

/** The peers that took part in any of the rows. @param {import("./report.js").Run} run @param {Row[]} rows */
export const peersIn = (run, rows) => run.peers.filter((peer) => rows.some(({ results }) => peer in results));

function trackFailures({ report }, what, result, blame) {
  report.track(what, result, blame);
  // A configuration may refuse a shape, but none may be wrong, even if another one won.
  const wrong = result.error ? [] : (result.tried ?? []).filter(({ error }) => error?.startsWith("wrong result"));
  for (const variant of wrong) report.track(`${what}, ${variant.name}`, variant, blame);
}

/** The fastest library, if any has a figure. @param {Row} row @returns {string | undefined} */
export function bestPeer({ results }) {
  const timed = LIBRARY_PEERS.filter((peer) => Number.isFinite(results[peer]?.ms));
  return timed.toSorted((a, b) => results[a].ms - results[b].ms)[0];
}

/** NaN where no library has a figure. @param {Row} row */
export const bestPeerMs = (row) => row.results[bestPeer(row)]?.ms ?? NaN;

/** @param {import("./report.js").Run} run @param {Row[]} rows */
export function printTimes(run, rows, caption) {
  const compared = comparedModes(run, modesOf(run));
  const contenders = [...modesOf(run), ...compared.map(baselineOf), ...peersIn(run, rows)];
  const times = rows.map(({ work, results }) => [
    work.label,
    ...contenders.map((name) => cell(results[name])),
    ...compared.map((mode) => ratio(results[mode].ms, results[baselineOf(mode)].ms)),
  ]);
  run.report.table(caption, ["", ...contenders.map(nameOf), ...compared.map((mode) => `${mode} ÷ baseline`)], times);
}

/** What tuning took and chose, and with `verbose` every configuration and setting that was tried. */
export function printTuning(run, rows) {
  const winners = rows
    .filter(({ results }) => results.tuned?.tuning || results.exhaustive?.ms)
    .map(({ work, results: { tuned, exhaustive } }) => [
      work.label,
      figure(tuned?.tuning?.ms / 1000),
      tuned?.tuning?.reports.map(({ best }) => briefly(best)).join("; ") ?? "",
      ...(run.exhaustive ? [briefly(exhaustive.name ?? ""), percent(exhaustive.ms, tuned?.ms)] : []),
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
        ({ config, ms, status, reason }) => `tuner, ${briefly(config)}: ${figure(ms)} ms, ${reason ?? status}`,
      ),
    );
    const byBenchmark = Object.entries(results).flatMap(([contender, { tried = [] }]) =>
      tried.map(({ name, ms, count, error }) => {
        const outcome = error?.slice(0, 100) ?? `${figure(ms)} ms in chains of ${count}`;
        return `${nameOf(contender)}${name ? `, ${briefly(name)}` : ""}: ${outcome}`;
      }),
    );
    run.report.list([work.label, ...[...byTuner, ...byBenchmark].map((line) => `- ${line}`)]);
  }
}

/** @param {string | object} config */
const briefly = (config) => (typeof config === "string" ? config : JSON.stringify(config)).replace(/["{}]/g, "");
