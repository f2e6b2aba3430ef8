import { takeTurns } from "../page/task-worker.js";
import { median } from "../tasks/timing.js";
import { buildsOf, cell, figure, MIB, ratio, size } from "./report.js";

const LIMIT_MS = 60_000;

/** @param {import("./report.js").Run} run */
export async function transfer(run) {
  const bulk = run.small ? { bytes: 4 * MIB, samples: 1 } : { bytes: 128 * MIB, samples: 7 };
  const cases = [
    [`upload ${size(bulk.bytes)}`, "transfer.upload", { ...bulk, way: "from" }],
    [`write ${size(bulk.bytes)}`, "transfer.upload", { ...bulk, way: "write" }],
    [`load ${size(bulk.bytes)} from an array`, "transfer.upload", { ...bulk, way: "loadArray" }],
    [`load ${size(bulk.bytes)} from a Blob`, "transfer.upload", { ...bulk, way: "loadBlob" }],
    [`load ${size(bulk.bytes)} from a stream`, "transfer.upload", { ...bulk, way: "loadStream" }],
    [`read ${size(bulk.bytes)} into an existing array`, "transfer.read", { ...bulk, intoExisting: true }],
    [`read ${size(bulk.bytes)} into a new array`, "transfer.read", bulk],
  ];
  const rows = [];
  for (const [label, task, request] of cases.filter(([label]) => run.rows.test(label))) {
    // The baseline may be a build from before `load`.
    const builds = request.way?.startsWith("load") ? [false] : buildsOf(run);
    const entrants = builds.map((isBaseline) => [run.newWorker(), { ...request, isBaseline }]);
    const [result, baseline] = await takeTurns(task, entrants, LIMIT_MS);
    for (const [worker] of entrants) worker.close();
    run.report.track(label, result);
    if (baseline) run.report.track(`baseline, ${label}`, baseline);
    const { ms, plainMs, wasmGrowth } = result;
    rows.push([
      label,
      cell(result),
      figure(plainMs),
      ratio(plainMs, ms),
      figure(request.bytes / ms / 1e6),
      size(wasmGrowth),
      ...(run.hasBaseline ? [cell(baseline), ratio(ms, baseline?.ms)] : []),
    ]);
  }
  run.report.table(
    "ms, beside one raw writeBuffer, or a map-and-copy.",
    [
      "",
      "Sluice",
      "by hand",
      "speed ÷ by hand",
      "Sluice GB/s",
      "wasm memory growth",
      ...(run.hasBaseline ? ["baseline", "time ÷ baseline"] : []),
    ],
    rows,
  );
  if (run.rows.test("start-up")) await startup(run);
}

async function startup(run) {
  const rounds = run.small ? 1 : 5;
  const builds = buildsOf(run).map((isBaseline) => ({
    isBaseline,
    name: isBaseline ? "baseline" : "Sluice",
    starts: [],
  }));
  for (let round = 0; round < rounds; round++) {
    for (const { isBaseline, name, starts } of builds) {
      starts.push(run.report.track(`${name}, start-up`, await run.runAlone("startup.firstResult", { isBaseline })));
    }
  }
  const milestones = ["imported", "ready", "result"];
  const mediansOf = (starts) => milestones.map((milestone) => median(starts.map((start) => start[milestone])));
  const rows = builds.flatMap(({ name, starts }) => [
    [`${name}, first`, ...milestones.map((milestone) => figure(starts[0][milestone]))],
    [`${name}, median of ${rounds}`, ...mediansOf(starts).map(figure)],
  ]);
  const [ours, baseline] = builds.map(({ starts }) => mediansOf(starts));
  if (baseline) rows.push(["median ÷ baseline", ...ours.map((ms, index) => ratio(ms, baseline[index]))]);
  run.report.table(
    "ms from the import of the shipped bundle, in a new worker, over loopback",
    ["", "imported", "runtime ready", "first result"],
    rows,
  );
}
