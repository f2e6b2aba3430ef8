// Copy and f32 elementwise (y = x + b) are dependent chains. The others repeat on one input, each into a new output.
import { bytesOf } from "../work/inputs.js";
import { bestPeer, bestPeerMs, compare, effortOf, PEERS, printTimes, printTuning } from "./compare.js";
import { copyRow, FULL, primitiveRows, selectionRows, SMALL, sortingRows, transformRows } from "./primitive-rows.js";
import { figure, percent, ratio } from "./report.js";

const MAX_CHAIN = 4096;
/** A GPU lowers its clock while the host makes and checks large inputs, and a short chain does not bring it back. */
const LONG_SAMPLES = { sampleMs: 150, samples: 3 };
/** Arrays that an operation must read or write, where a copy's rate is the measure. */
const ARRAYS_MOVED = { copy: 2, elementwise: 3, transpose: 2, random: 1 };

export const primitives = suiteOf(primitiveRows, "");
export const sorting = suiteOf(
  sortingRows,
  "Sluice's and three.js's sorts are in place, and include a copy of the unsorted data. Argsort needs none.",
);
export const selection = suiteOf(selectionRows, "luma.gl is given the flags of what to keep, ready made.");
export const transforms = suiteOf(transformRows, "The FFTs are complex and forward.");

/** @param {(sizes: typeof FULL) => import("./compare.js").Work[]} worksAt @param {string} note */
function suiteOf(worksAt, note) {
  return async (/** @type {import("./report.js").Run} */ run) => {
    const chosen = worksAt(run.small ? SMALL : FULL).filter(({ label }) => run.rows.test(label));
    const rows = await measure({ ...run, rows: /./ }, withCopies(chosen));
    printTimes(run, rows, `ms an operation, on f32 unless the row names a dtype. ${note}`.trim());
    printRatios(run, rows);
    printTuning(run, rows);
  };
}

/** Puts a copy of each size before the first row that is compared with it. */
function withCopies(works) {
  const all = works.flatMap((work) => [copyRow(bytesOf(work) / 4), work]);
  return all.filter((work, index) => all.findIndex(({ label }) => label === work.label) === index);
}

async function measure(run, works) {
  const effort = effortOf(run, MAX_CHAIN);
  const isLong = ({ length }) => length > FULL.medium;
  return [
    ...(await compare(
      run,
      works.filter((work) => !isLong(work)),
      effort,
    )),
    ...(await compare(run, works.filter(isLong), { ...effort, ...LONG_SAMPLES })),
  ];
}

function printRatios(run, rows) {
  const lines = rows.map((row) => {
    const { work, results } = row;
    const copy = rows.find((other) => other.work.op === "copy" && bytesOf(other.work) === bytesOf(work)).results;
    // The faster of the two, so that a slow launch in Sluice cannot flatter its built-ins.
    const copyMs = Math.min(copy.untuned.ms, copy.webgpu?.ms ?? Infinity);
    const both = (format) => [results.untuned, results.tuned].map((result) => format(result?.ms)).join(" / ");
    const arrays = ARRAYS_MOVED[work.op];
    return [
      work.label,
      PEERS[bestPeer(row)] ?? "",
      both((ms) => ratio(bestPeerMs(row), ms)),
      both((ms) => ratio(ms, copyMs)),
      arrays ? both((ms) => figure((arrays * bytesOf(work)) / ms / 1e6)) : "",
      arrays ? both((ms) => percent(arrays / ms, ARRAYS_MOVED.copy / copyMs)) : "",
    ];
  });
  run.report.table(
    "Sluice, untuned / tuned. Each row is compared with a copy of as many bytes as its input has.",
    ["", "best peer", "speed ÷ best peer", "time ÷ copy", "GB/s", "rate ÷ copy"],
    lines,
  );
}
