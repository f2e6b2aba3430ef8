// What real programs do: whole passes of a model, and the small calls that such passes are made of.
import { expectedEmbeddings } from "../minilm/reference.js";
import { FULL_PASSES, SMALL_PASSES } from "../minilm/shapes.js";
import { takeTurns } from "../page/task-worker.js";
import { PATTERNS } from "../work/patterns.js";
import { buildsOf, cell, countsEach, figure, ratio } from "./report.js";

const FULL = {
  passes: FULL_PASSES,
  tune: { budgetMs: 3500 },
  distinctBuffers: 5000,
  // A pass makes few calls of each kind, so the JS engine needs many passes to optimise them.
  passEffort: { sampleMs: 50, samples: 11, maxCount: 16, warmUpMs: 700 },
  callEffort: { sampleMs: 25, samples: 7, maxCount: 2 ** 20, warmUpMs: 50 },
};
const SMALL = {
  passes: SMALL_PASSES,
  tune: { budgetMs: 100 },
  distinctBuffers: 50,
  passEffort: { count: 1, samples: 1 },
  callEffort: { count: 60, samples: 1 },
};
const [PLAIN_LAUNCH] = Object.keys(PATTERNS);
/** The baseline may be a build from before grids took a count. */
const NEWER_THAN_BASELINES = /on a count/;
const LIMIT_MS = 120_000;

/** @param {import("./report.js").Run} run */
export async function patterns(run) {
  const { passes, tune, distinctBuffers, passEffort, callEffort } = run.small ? SMALL : FULL;
  const isChosen = ({ label }) => run.rows.test(label);
  const works = passes
    .filter(isChosen)
    .map((work) => ({ ...work, expected: expectedEmbeddings(work.shape), tune: run.untuned ? undefined : tune }));
  const passRows = await measureRows(run, works, passEffort);
  // The budget may cut a search short, and then the builds may have different winners.
  const tried = (...results) =>
    results.map((result) => cell(result, ({ tuning }) => `${tuning.tried} of ${tuning.total}`)).join("; ");
  printRows(run, `ms a pass and its read, ${run.untuned ? "untuned" : "tuned by a rehearsal"}.`, passRows, 1, {
    "configurations tried": tried,
  });

  const calls = Object.keys(PATTERNS).map((label) => ({ label, distinctBuffers }));
  const callRows = await measureRows(run, calls.filter(isChosen), callEffort);
  // With a baseline, its plain launch is the measure, so that the column can be compared between builds.
  const plain = callRows.find(({ label }) => label === PLAIN_LAUNCH)?.results.at(-1);
  const heading = `caller ÷ ${run.hasBaseline ? "baseline's " : ""}plain launch`;
  printRows(run, "µs a step.", callRows, 1000, { [heading]: ({ callerMs }) => ratio(callerMs, plain?.callerMs) });
}

/** Each row has this build's result, and then the baseline's. */
async function measureRows(run, works, effort) {
  const builds = buildsOf(run);
  const workers = builds.map(() => run.newWorker());
  const rows = [];
  for (const work of works) {
    const able = builds.filter((isBaseline) => !(isBaseline && NEWER_THAN_BASELINES.test(work.label)));
    const entrants = able.map((isBaseline, index) => [workers[index], { isBaseline, work, effort }]);
    const results = await takeTurns("patterns.measure", entrants, LIMIT_MS);
    results.forEach((result, index) => run.report.track(`${builds[index] ? "baseline, " : ""}${work.label}`, result));
    rows.push({ label: work.label, results });
  }
  for (const worker of workers) worker.close();
  return rows;
}

/**
 * @param {number} scale from ms to the table's unit
 * @param {Record<string, (...results: any[]) => string>} extraColumns
 */
function printRows(run, unit, rows, scale, extraColumns) {
  const time = (result, field) => cell(result, () => figure(scale * result[field]));
  const perStep = (result) => countsEach(result).join(", ");
  const columns = {
    "end to end": (ours) => time(ours, "ms"),
    caller: (ours) => time(ours, "callerMs"),
    ...(run.hasBaseline && {
      baseline: (_, baseline) => time(baseline, "ms"),
      "its caller": (_, baseline) => time(baseline, "callerMs"),
      "÷ baseline": (ours, baseline) => ratio(ours.ms, baseline?.ms),
      "caller ÷ baseline": (ours, baseline) => ratio(ours.callerMs, baseline?.callerMs),
    }),
    ...extraColumns,
    counts: perStep,
    ...(run.hasBaseline && { "baseline's counts": (_, baseline) => perStep(baseline) }),
  };
  run.report.table(
    `${unit} The caller's share is all synchronous time.\nCounts: launches, submits and new bind groups in each.`,
    ["", ...Object.keys(columns)],
    rows.map(({ label, results }) => [label, ...Object.values(columns).map((column) => column(...results))]),
  );
}
