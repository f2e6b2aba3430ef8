// A whole model beside onnxruntime-web: from token ids on the host to unit vectors on the host.
import { STYLES } from "../minilm/onnx-graph.js";
import { expectedEmbeddings } from "../minilm/reference.js";
import { FULL_PASSES, SMALL_PASSES } from "../minilm/shapes.js";
import { cell, countsEach, ratio } from "./report.js";

const FULL = {
  passes: FULL_PASSES,
  tune: true,
  effort: { sampleMs: 25, samples: 9, maxCount: 16, warmUpMs: 300 },
};
const SMALL = {
  passes: SMALL_PASSES,
  tune: { budgetMs: 100 },
  effort: { count: 2, samples: 1 },
};
const LIMIT_MS = 180_000;

/** Low latency shortens the wait and not the work, so the last way shows how much of a lead is due to it. */
const WAYS = [
  { name: "Sluice untuned", options: { latency: "low" } },
  { name: "Sluice tuned", options: { latency: "low" }, isTuned: true },
  { name: "Sluice untuned, default latency" },
];
const ORT_SETTINGS = STYLES.flatMap((style) =>
  [false, true].map((isCaptured) => ({
    name: `ORT, ${style}, ${isCaptured ? "graph capture" : "plain"}`,
    style,
    isCaptured,
  })),
);

/** @param {import("./report.js").Run} run */
export async function minilm(run) {
  const { passes, tune, effort } = run.small ? SMALL : FULL;
  const works = passes
    .filter(({ label }) => run.rows.test(label))
    .map((work) => ({ ...work, expected: expectedEmbeddings(work.shape) }));
  if (works.length === 0) return;

  const ways = WAYS.filter(({ isTuned }) => !(isTuned && run.untuned));
  const ours = await measureRows(run, "sluice", ways, works, ({ options, isTuned }, work) => ({
    options,
    work: { ...work, tune: isTuned ? tune : undefined },
    effort,
  }));
  const settings = run.peers.includes("ort") ? ORT_SETTINGS : [];
  const theirs = await measureRows(run, "ort", settings, works, (setting, work) => ({ setting, work, effort }));
  print(run, works, ours, theirs);
}

/** A row for each contender, with a result for each work. Only one runs at a time, so it has the GPU to itself. */
async function measureRows(run, library, contenders, works, requestOf) {
  const worker = run.newWorker();
  const rows = [];
  for (const contender of contenders) {
    const results = [];
    for (const work of works) {
      const result = await worker.run(`minilm.${library}`, requestOf(contender, work), LIMIT_MS);
      results.push(run.report.track(`${contender.name}, ${work.label}`, result, { isSluice: library === "sluice" }));
    }
    rows.push({ name: contender.name, results });
  }
  worker.close();
  return rows;
}

function print(run, works, ours, theirs) {
  // A setting whose result was wrong has no time.
  const fastest = works.map((_, index) => {
    const timed = theirs.map(({ results }) => results[index]).filter(({ ms }) => Number.isFinite(ms));
    return timed.toSorted((a, b) => a.ms - b.ms)[0];
  });
  const tried = ({ tuning }) => (tuning?.total ? [`${tuning.tried} of ${tuning.total}`] : []);
  const counts = (result) => [...countsEach(result), ...tried(result)].join(", ");
  const line = ({ name, results }) => [
    name,
    ...results.flatMap((result, index) => [cell(result), ratio(fastest[index]?.ms, result?.ms), counts(result ?? {})]),
  ];
  const best = theirs.length > 0 ? [{ name: "ORT at its best", results: fastest }] : [];
  run.report.table(
    "ms from token ids to unit vectors on the host. Sluice runs a captured graph, with low latency unless it says so.\n" +
      "Counts: launches and view copies in a pass, and the configurations that tuning tried.",
    ["", ...works.flatMap(({ label }) => [label, "speed ÷ ORT's best", "counts"])],
    [...ours, ...best, ...theirs].map(line),
  );
}
