// Sweeps each flush threshold with the others out of reach, to choose the defaults by.
import { effortOf } from "./compare.js";
import { SMALL_LAUNCH } from "./launch.js";
import { LOCKS_OUT_OF_REACH } from "./memory.js";
import { cell, figure, KIB, MIB, size } from "./report.js";

const COUNTS = [16, 32, 64, 128, 256, 512, 1024, 2048, 4096];
const BYTES = [4, 8, 16, 32, 64, 128, 256, 512].map((mib) => mib * MIB);

/** @param {import("./report.js").Run} run */
export async function thresholds(run) {
  const swept = (values) => (run.small ? values.slice(0, 2) : values);
  await sweepLaunches(run, swept(COUNTS));
  await sweepLock(run, "lockedBuffers", swept(COUNTS), String, { bytes: 4 * KIB, rounds: run.small ? 100 : 10_000 });
  await sweepLock(run, "lockedBytes", swept(BYTES), size, { bytes: MIB, rounds: run.small ? 10 : 600 });
}

/** A short chain shows what a long one hides: the GPU is idle until the first submit. */
async function sweepLaunches(run, values) {
  const counts = run.small ? [64, 8] : [16_384, 1024];
  const rows = [];
  for (const launches of values) {
    const worker = run.newWorker();
    const options = { flush: { ...LOCKS_OUT_OF_REACH, launches } };
    const row = [launches];
    for (const count of counts) {
      const request = { library: "sluice", options, work: SMALL_LAUNCH, effort: { ...effortOf(run), count } };
      const result = run.report.track(`launches ${launches}`, await worker.run("measure.measure", request, 60_000));
      row.push(cell(result, ({ ms, callerMs }) => `${figure(1000 * ms)} (${figure(1000 * callerMs)})`));
    }
    worker.close();
    rows.push(row);
  }
  const headings = ["flush.launches", ...counts.map((count) => `chain of ${count}`)];
  run.report.table("µs a launch, end to end (and the caller's share)", headings, rows);
}

async function sweepLock(run, threshold, values, format, loop) {
  const rows = [];
  for (const value of values) {
    const request = { ...loop, passes: 3, flush: { ...LOCKS_OUT_OF_REACH, [threshold]: value } };
    const result = run.report.track(`${threshold} ${value}`, await run.runAlone("memory.uploadLoop", request));
    rows.push([
      format(value),
      cell(result, ({ ms }) => figure(1000 * ms)),
      size(result.peakBytesReserved),
      figure(result.submits),
      figure(result.buffersCreated),
    ]);
  }
  run.report.table(
    `Upload ${size(loop.bytes)}, copy and dispose: three passes of ${loop.rounds} rounds`,
    [`flush.${threshold}`, "µs a round", "peak reserved", "submits a pass", "buffers created"],
    rows,
  );
}
