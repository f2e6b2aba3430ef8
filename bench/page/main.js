// The URL may have suites=a,b  peers=a,b (or none)  rows=PATTERN  small=1  untuned=1  exhaustive=1  verbose=1.
/* global HAS_BASELINE */
import { done, log } from "../../tests/browser/harness/host.js";
import { requestAdapter } from "../contenders/webgpu-device.js";
import { PEERS } from "../suites/compare.js";
import { frames } from "../suites/frames.js";
import { gemm, gemmF16 } from "../suites/gemm.js";
import { gemmEpilogue, gemmF16Inputs, gemmInt8, gemmQuantized } from "../suites/gemm-variants.js";
import { graphs } from "../suites/graphs.js";
import { growth } from "../suites/growth.js";
import { latency } from "../suites/latency.js";
import { launch } from "../suites/launch.js";
import { memory } from "../suites/memory.js";
import { minilm } from "../suites/minilm.js";
import { patterns } from "../suites/patterns.js";
import { primitives, selection, sorting, transforms } from "../suites/primitives.js";
import { Report } from "../suites/report.js";
import { thresholds } from "../suites/thresholds.js";
import { transfer } from "../suites/transfer.js";
import { TaskWorker } from "./task-worker.js";

const DEFAULT_SUITES = {
  launch,
  patterns,
  frames,
  graphs,
  minilm,
  gemm,
  "gemm-f16": gemmF16,
  "gemm-f16-inputs": gemmF16Inputs,
  "gemm-int8": gemmInt8,
  "gemm-quantized": gemmQuantized,
  "gemm-epilogue": gemmEpilogue,
  primitives,
  sorting,
  selection,
  transforms,
  transfer,
  latency,
  memory,
};
const SUITES = { ...DEFAULT_SUITES, growth, thresholds };
const TASK_LIMIT_MS = 60_000;

const query = new URLSearchParams(location.search);
const flag = (name) => query.has(name) && query.get(name) !== "0";

/** @param {string} name @param {object} known @param {object} defaults */
function namesIn(name, known, defaults = known) {
  if (query.get(name) === "none") return [];
  const names = query.get(name)?.split(",") ?? Object.keys(defaults);
  const unknown = names.find((item) => !Object.hasOwn(known, item));
  if (unknown !== undefined) throw new Error(`"${unknown}" is not among the ${name}: ${Object.keys(known).join(", ")}`);
  return names;
}

async function runAlone(task, request) {
  const worker = new TaskWorker();
  const result = await worker.run(task, request, TASK_LIMIT_MS);
  worker.close();
  return result;
}

async function runSuites() {
  const suites = namesIn("suites", SUITES, DEFAULT_SUITES);
  const { info, features } = await requestAdapter();
  /** @type {import("../suites/report.js").Run} */
  const run = {
    ...Object.fromEntries(["small", "untuned", "exhaustive", "verbose"].map((name) => [name, flag(name)])),
    hasBaseline: HAS_BASELINE,
    // Two builds are always shown beside hand-written WebGPU, which tells how much room is left.
    peers: [...new Set([...(HAS_BASELINE ? ["webgpu"] : []), ...namesIn("peers", PEERS)])],
    rows: new RegExp(query.get("rows") ?? ""),
    backends: ["dry", "webgpu"],
    features,
    report: new Report(log),
    newWorker: () => new TaskWorker(),
    runAlone,
  };
  const optional = [...features].filter((name) => /f16|subgroup|timestamp/.test(name)).sort();
  log(`Adapter: ${[info.vendor, info.architecture, info.description].join(" ").trim()} (${optional.join(", ")})`);
  log(`Browser: ${navigator.userAgent}`);
  if (run.small) log("Small sizes: this checks the benchmark, and its figures mean nothing.");

  for (const name of suites) {
    const start = performance.now();
    log(`\n## ${name}`);
    await SUITES[name](run);
    log(`\n(${name} took ${((performance.now() - start) / 1000).toFixed(0)} s)`);
  }
  return run.report.sluiceFailed ? 1 : 0;
}

await done(await runSuites().catch((error) => log(String(error?.stack ?? error)).then(() => 1)));
