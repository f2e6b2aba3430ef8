// What a graph saves: the caller's time for a step of small launches, and the time to a small model's result.
import { expectedEmbeddings } from "../minilm/reference.js";
import { FULL_PASSES, SMALL_PASSES } from "../minilm/shapes.js";
import { takeTurns } from "../page/task-worker.js";
import { cell, countsEach, figure, ratio } from "./report.js";

const FULL = {
  lengths: [10, 100, 1000],
  pass: FULL_PASSES[0],
  tune: { budgetMs: 3500 },
  stepEffort: { sampleMs: 20, samples: 9, maxCount: 512, warmUpMs: 150 },
  restedEffort: { count: 10, samples: 5 },
  passEffort: { sampleMs: 50, samples: 11, maxCount: 16, warmUpMs: 700 },
};
const SMALL = {
  lengths: [5],
  pass: SMALL_PASSES[0],
  tune: { budgetMs: 100 },
  stepEffort: { count: 3, samples: 1 },
  restedEffort: { count: 2, samples: 1 },
  passEffort: { count: 2, samples: 1 },
};
const LIMIT_MS = 120_000;

const BY_HAND = { name: "by hand", isByHand: true };
const GRAPH = { name: "graph", isGraph: true };
const PLAIN = { name: "plain" };
const BASELINE = { name: "baseline, plain", isBaseline: true };
const withLowLatency = (way) => ({ ...way, name: `${way.name}, low latency`, options: { latency: "low" } });

/** @param {import("./report.js").Run} run */
export async function graphs(run) {
  const { lengths, pass, tune, stepEffort, restedEffort, passEffort } = run.small ? SMALL : FULL;
  const isChosen = ({ label }) => run.rows.test(label);
  const plainWays = run.hasBaseline ? [PLAIN, BASELINE] : [PLAIN];

  const steps = [false, true].flatMap((isVaried) =>
    lengths.map((launches) => {
      const label = `${launches} launches of ${isVaried ? "two kernels, with numbers" : "one kernel"}`;
      return { label, launches, isVaried };
    }),
  );
  const stepWays = [GRAPH, BY_HAND, ...plainWays];
  const rested = { label: `${lengths[0]} launches, once a frame`, launches: lengths[0], isVaried: true, restMs: 16 };
  printSteps(run, stepWays, [
    ...(await measureRows(run, stepWays, steps.filter(isChosen), stepEffort)),
    ...(await measureRows(run, stepWays, [rested].filter(isChosen), restedEffort)),
  ]);

  if (!isChosen(pass)) return;
  const work = { ...pass, expected: expectedEmbeddings(pass.shape), tune: run.untuned ? undefined : tune };
  const passWays = [withLowLatency(GRAPH), GRAPH, withLowLatency(PLAIN), ...plainWays];
  printPass(run, passWays, ...(await measureRows(run, passWays, [work], passEffort)));
}

/** Each row has a result for each way. The ways take their samples in turns. */
async function measureRows(run, ways, works, effort) {
  const workers = ways.map(() => run.newWorker());
  const rows = [];
  for (const work of works) {
    const entrants = ways.map((way, index) => [workers[index], { way, work, effort }]);
    const results = await takeTurns("graphs.measure", entrants, LIMIT_MS);
    results.forEach((result, index) => run.report.track(`${ways[index].name}, ${work.label}`, result));
    rows.push({ work, results });
  }
  for (const worker of workers) worker.close();
  return rows;
}

function printSteps(run, ways, rows) {
  const line = ({ work, results }) => {
    const [graph, byHand] = results;
    const each = (field) => (result) => cell(result, () => figure((1000 * result[field]) / work.launches));
    const callers = [...results.map(each("callerMs")), ratio(graph.callerMs, byHand.callerMs)];
    const endToEnd = work.restMs ? "" : [graph, byHand].map(each("ms")).join(", ");
    return [work.label, ...callers, endToEnd, countsEach(graph).join(", ")];
  };
  run.report.table(
    "µs of the caller's time for each launch of a step, with its encoding and its submit.\n" +
      "Counts: a graph's submits, and its new buffers and bind groups, in each step.",
    ["", ...ways.map(({ name }) => name), "graph ÷ by hand", "end to end: graph, by hand", "counts"],
    rows.map(line),
  );
}

function printPass(run, ways, { work, results }) {
  const line = (result, index) => [
    ways[index].name,
    cell(result),
    figure(result.callerMs),
    ratio(results.at(-1).ms, result.ms),
    countsEach(result).join(", "),
  ];
  run.report.table(
    `${work.label}, ms from token ids to the result on the host. Counts: submits, and new buffers and bind groups.`,
    ["", "end to end", "caller", `speed ÷ ${ways.at(-1).name}`, "counts"],
    results.map(line),
  );
}
