// A chain of small launches, y = x + b, each into a newly allocated output while the old one is disposed.
import { baselineOf, compare, effortOf, PEERS, peersIn, printDetails } from "./compare.js";
import { cell, figure, ratio } from "./report.js";

export const SMALL_LAUNCH = { label: "buffers only", op: "launch", length: 1024 };
const WITH_NUMBER = { ...SMALL_LAUNCH, label: "with a number argument", withNumber: true, sluiceOnly: true };

/** @param {import("./report.js").Run} run */
export async function launch(run) {
  const effort = { ...effortOf(run, 2 ** 15), ...(!run.small && { sampleMs: 60, samples: 9 }) };
  const rows = await compare({ ...run, rows: /./ }, [SMALL_LAUNCH, WITH_NUMBER], effort, ["untuned"]);
  const [plain, withNumber] = rows.map(({ results }) => results);
  const line = (name, result, baseline) => [
    name,
    cell(result, ({ ms }) => figure(1000 * ms)),
    figure(1000 * result.callerMs),
    ratio(result.ms, plain.webgpu?.ms),
    ratio(result.ms, plain.untuned.ms),
    ...(run.hasBaseline ? [ratio(result.ms, baseline?.ms)] : []),
    Object.values(result.counted ?? {}).join(", "),
    result.name ?? "",
  ];
  const linesOfBuilds = (suffix, { untuned, [baselineOf("untuned")]: baseline }) => [
    line(`Sluice${suffix}`, untuned, baseline),
    ...(baseline ? [line(`baseline${suffix}`, baseline)] : []),
  ];
  run.report.table(
    "µs a launch. The caller's share is all synchronous time: allocating, launching, disposing and submitting.\n" +
      "Created: buffers, bind groups and pipelines, during the timed chains.",
    [
      "",
      "end to end",
      "caller",
      "÷ by hand",
      "÷ Sluice",
      ...(run.hasBaseline ? ["÷ baseline"] : []),
      "created",
      "best setting",
    ],
    [
      ...linesOfBuilds("", plain),
      ...linesOfBuilds(`, ${WITH_NUMBER.label}`, withNumber),
      ...peersIn(run, rows).map((peer) => line(PEERS[peer], plain[peer])),
    ],
  );
  if (run.verbose) printDetails(run, rows);
}
