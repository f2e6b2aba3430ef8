// Copy and elementwise (y = x + b) are dependent chains. The others repeat on one input, each into a new output.
import { bestPeerMs, compare, effortOf, printTimes, printTuning } from "./compare.js";
import { figure, percent, ratio } from "./report.js";

const MAX_CHAIN = 4096;
/** A GPU lowers its clock while the host makes and checks large inputs, and a short chain does not bring it back. */
const LONG_SAMPLES = { sampleMs: 150, samples: 3 };
/** Arrays that an operation must read or write, where a copy's rate is the measure. */
const ARRAYS_MOVED = { copy: 2, elementwise: 3 };

/** @param {number} power @returns {import("./compare.js").Work[]} */
function worksAt(power) {
  const length = 2 ** power;
  return [
    { label: "copy kernel", op: "copy" },
    { label: "elementwise", op: "elementwise" },
    { label: "sum", op: "sum", segment: length },
    { label: "4 long sums", op: "sum", segment: length / 4 },
    { label: "sums of 8", op: "sum", segment: 8 },
    { label: "scan", op: "scan" },
    { label: "sort keys", op: "sort" },
    { label: "sort pairs", op: "sortPairs" },
  ].map((work) => ({ ...work, length, label: `${work.label} 2^${power}` }));
}

/** @param {import("./report.js").Run} run */
export async function primitives(run) {
  const effort = effortOf(run, MAX_CHAIN);
  const rows = await compare(run, (run.small ? [10] : [12, 20]).flatMap(worksAt), effort);
  if (!run.small) rows.push(...(await compare(run, worksAt(24), { ...effort, ...LONG_SAMPLES })));
  printTimes(run, rows, "f32, ms an operation. Sluice's sorts include a copy of the unsorted data.");

  const lines = rows.map((row) => {
    const { work, results } = row;
    const copy = rows.find((other) => other.work.op === "copy" && other.work.length === work.length)?.results;
    // The faster of the two, so that a slow launch in Sluice cannot flatter its built-ins.
    const copyMs = Math.min(copy?.untuned.ms, copy?.webgpu?.ms ?? Infinity);
    const both = (format) => [results.untuned, results.tuned].map((result) => format(result?.ms)).join(" / ");
    const arrays = ARRAYS_MOVED[work.op];
    return [
      work.label,
      both((ms) => ratio(bestPeerMs(row), ms)),
      both((ms) => ratio(ms, copyMs)),
      arrays ? both((ms) => figure((arrays * 4 * work.length) / ms / 1e6)) : "",
      arrays ? both((ms) => percent(arrays / ms, ARRAYS_MOVED.copy / copyMs)) : "",
    ];
  });
  run.report.table("Sluice, untuned / tuned", ["", "speed ÷ best peer", "time ÷ copy", "GB/s", "rate ÷ copy"], lines);
  printTuning(run, rows);
}
