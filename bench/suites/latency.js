// Waiting for the GPU: how soon a result arrives, whether frames are dropped meanwhile, and back-pressure.
import { runTask } from "../tasks/index.js";
import { cell, figure, MIB, ratio, size } from "./report.js";

const FULL = {
  // A read runs much code once, so the JS engine needs many of them to optimise it.
  tiny: { length: 256, repeats: 100, warmUps: 10, rounds: 10 },
  job: { length: 2 ** 23, jobMs: 0.3, repeats: 25, warmUps: 4, rounds: 6 },
  animation: { frames: 90, bytes: 128 * MIB },
  backlog: { frames: 150, bytes: 4 * MIB, length: 2 ** 23, launches: 500 },
};
const SMALL = {
  tiny: { length: 256, repeats: 2, warmUps: 1, rounds: 1 },
  job: { length: 1024, repeats: 2, warmUps: 1, rounds: 1 },
  animation: { frames: 5, bytes: 4 * MIB },
  backlog: { frames: 5, bytes: MIB, length: 1024, launches: 2 },
};

/** @param {import("./report.js").Run} run */
export async function latency(run) {
  const sizes = run.small ? SMALL : FULL;
  await roundTrips(run, sizes);
  await animation(run, sizes);
  await backPressure(run, sizes);
}

/** Runs the chosen `[label, request]` rows, and prints them with `columns`, each of which describes a result. */
async function printRows(run, caption, rows, measure, columns) {
  const cells = [];
  for (const [label, request] of rows.filter(([label]) => run.rows.test(label))) {
    const result = run.report.track(label, await measure(request));
    cells.push([label, ...Object.values(columns).map((describe) => cell(result, describe))]);
  }
  run.report.table(caption, ["", ...Object.keys(columns)], cells);
}

function roundTrips(run, { tiny, job }) {
  const micros = (field) => (result) => figure(1000 * result[field]);
  const rows = [
    ["a tiny launch and its read", tiny],
    ["a job of 0.3 ms and its read", job],
  ];
  const measure = (request) => run.runAlone("latency.roundTrips", request);
  return printRows(run, "µs from the first launch to the result, beside a plain mapAsync", rows, measure, {
    "on the GPU": micros("gpuMs"),
    "by hand": micros("plainMs"),
    Sluice: micros("ms"),
    "÷ by hand": ({ ms, plainMs }) => ratio(ms, plainMs),
    "low latency": micros("lowMs"),
    "times sooner than by hand": ({ lowMs, plainMs }) => ratio(plainMs, lowMs),
  });
}

function animation(run, { job, animation: { frames, bytes } }) {
  const rows = [
    ["frames while idle", { activity: "idle" }],
    ["frames during jobs with low latency", { activity: "reads", latency: "low", ...job }],
    [`frames during loads of ${size(bytes)}`, { activity: "loads", bytes }],
  ];
  const measure = (request) => runTask("latency.animating", { ...request, frames });
  return printRows(run, `${frames} frames of an animation on the same thread`, rows, measure, {
    "ms a frame": ({ intervalMs }) => figure(intervalMs),
    dropped: ({ dropped }) => dropped,
    "steps meanwhile": ({ steps }) => steps,
  });
}

function backPressure(run, { backlog }) {
  const rows = [
    ["never waiting for the GPU", { isThrottled: false }],
    ["awaiting throttle()", { isThrottled: true }],
  ];
  const measure = (request) => run.runAlone("latency.backPressure", { ...backlog, ...request });
  return printRows(run, `${backlog.frames} frames of a ${size(backlog.bytes)} write and slow work`, rows, measure, {
    "most bytes in flight": ({ bytes }) => size(bytes),
    "most submits in flight": ({ submits }) => submits,
    "ms in all": ({ ms }) => figure(ms),
  });
}
