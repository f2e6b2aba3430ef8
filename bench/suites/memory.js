import { cell, figure, GIB, KIB, MIB, percent, ratio, size, withCommas } from "./report.js";

export const LOCKS_OUT_OF_REACH = { lockedBuffers: 2 ** 30, lockedBytes: 2 ** 40 };

const FULL = { allocations: 1e6, rounds: 1e5, largestBytes: 64 * MIB, manyHandles: 1e5, operations: 20_000 };
const SMALL = { allocations: 1e4, rounds: 1000, largestBytes: MIB / 4, manyHandles: 1e4, operations: 200 };
const FEW_HANDLES = 1000;

const microseconds = (ms) => `${figure(1000 * ms)} µs`;

/** Each case is a label, a task, its request, and how to describe its result given those before it. */
function casesFor({ allocations, rounds, largestBytes, manyHandles, operations }) {
  const loop = { bytes: KIB, rounds };
  const describeLoop = ({ reserved, submits }) =>
    `${[0, 4, 9].map((tenth) => size(reserved[tenth])).join(", ")}; ${submits} submits`;
  return [
    // First, before the process has any freed memory to hide growth in.
    [
      "a dry plan of 64 GiB",
      "dryPlan",
      { totalBytes: 64 * GIB },
      ({ planned, growth, what }) => `${size(planned)} reserved; ${what} grew ${size(growth)}`,
    ],
    [
      `${withCommas(allocations)} allocations, disposed unused`,
      "unusedAllocations",
      { count: allocations },
      ({ ms, objectMs, buffersCreated }) =>
        `${microseconds(ms)} each, ${microseconds(ms - objectMs)} beyond an object with a finalizer; ${buffersCreated} buffers`,
    ],
    [`${withCommas(rounds)} × upload, copy, dispose: reserved at 10, 50, 100%`, "uploadLoop", loop, describeLoop],
    ["the same, lock thresholds out of reach", "uploadLoop", { ...loop, flush: LOCKS_OUT_OF_REACH }, describeLoop],
    [
      `worst padding, 4 KiB to ${size(largestBytes)}`,
      "worstPadding",
      { largestBytes },
      ({ worst }) => percent(worst, 1),
    ],
    [
      `a buffer growing to ${size(largestBytes)}: peak ÷ final size`,
      "growingBuffer",
      { finalBytes: largestBytes },
      ({ peakBytesReserved }) => ratio(peakBytesReserved, largestBytes),
    ],
    [
      `allocate, launch, dispose among ${withCommas(FEW_HANDLES)} handles`,
      "amongLiveHandles",
      { live: FEW_HANDLES, operations },
      ({ ms }) => microseconds(ms),
    ],
    [
      `the same among ${withCommas(manyHandles)}`,
      "amongLiveHandles",
      { live: manyHandles, operations },
      ({ ms }, previous) => `${microseconds(ms)}, ${ratio(ms, previous.ms)}`,
    ],
  ];
}

/** @param {import("./report.js").Run} run */
export async function memory({ small, backends, report, runAlone }) {
  const cases = casesFor(small ? SMALL : FULL);
  const rows = cases.map(([label]) => [label]);
  for (const backend of backends) {
    let previous;
    for (const [index, [label, task, request, describe]] of cases.entries()) {
      const applies = task !== "dryPlan" || backend === "dry";
      const result = applies ? await runAlone(`memory.${task}`, { ...request, backend }) : {};
      report.track(`${label} (${backend})`, result);
      rows[index].push(cell(result, () => describe(result, previous)));
      previous = result;
    }
  }
  report.table("The pool and the lock", ["", ...backends], rows);
}
