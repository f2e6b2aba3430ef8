import { median } from "../tasks/timing.js";
import { cell, figure, MIB, ratio, size } from "./report.js";

/** @param {import("./report.js").Run} run */
export async function transfer(run) {
  const bulk = run.small ? { bytes: 4 * MIB, samples: 1 } : { bytes: 128 * MIB, samples: 7 };
  const cases = [
    [`upload ${size(bulk.bytes)}`, "transfer.upload", bulk],
    [`read ${size(bulk.bytes)} into an existing array`, "transfer.read", { ...bulk, intoExisting: true }],
    [`read ${size(bulk.bytes)} into a new array`, "transfer.read", bulk],
    ["read 16 B", "transfer.read", { bytes: 16, samples: run.small ? 5 : 101 }],
  ];
  const rows = [];
  for (const [label, task, request] of cases) {
    const result = run.report.track(label, await run.runAlone(task, request));
    const { ms, plainMs, wasmGrowth } = result;
    rows.push([
      label,
      cell(result),
      figure(plainMs),
      ratio(plainMs, ms),
      figure(request.bytes / ms / 1e6),
      size(wasmGrowth),
    ]);
  }
  run.report.table(
    "ms, beside raw writeBuffer and a fresh map-and-copy",
    ["", "Sluice", "by hand", "speed ÷ by hand", "Sluice GB/s", "wasm memory growth"],
    rows,
  );
  await startup(run);
}

async function startup(run) {
  const starts = [];
  while (starts.length < (run.small ? 1 : 5)) {
    starts.push(run.report.track("start-up", await run.runAlone("startup.firstResult", {})));
  }
  const milestones = ["imported", "ready", "result"];
  run.report.table(
    "ms from the import of the shipped bundle, in a new worker, over loopback",
    ["", "imported", "runtime ready", "first result"],
    [
      ["first", ...milestones.map((name) => figure(starts[0][name]))],
      [`median of ${starts.length}`, ...milestones.map((name) => figure(median(starts.map((start) => start[name]))))],
    ],
  );
}
