// The suites that need no GPU, in Node, on the dry backend.
import { once } from "node:events";
import { isMainThread, parentPort, Worker, workerData } from "node:worker_threads";
import { growth } from "./suites/growth.js";
import { memory } from "./suites/memory.js";
import { Report } from "./suites/report.js";
import { runTask } from "./tasks/index.js";

/** A new thread has a heap of its own, so that what one task has grown cannot help the next. */
async function runAlone(task, request) {
  const worker = new Worker(new URL(import.meta.url), { workerData: { task, request } });
  const [result] = await once(worker, "message");
  await worker.terminate();
  return result;
}

async function runSuites() {
  const report = new Report(console.log);
  console.log(`Node ${process.version}`);
  for (const [name, suite] of Object.entries({ memory, growth })) {
    console.log(`\n## ${name}`);
    await suite({ small: process.argv.includes("--small"), backends: ["dry"], report, runAlone });
  }
  process.exitCode = report.sluiceFailed ? 1 : 0;
}

if (isMainThread) await runSuites();
else parentPort.postMessage(await runTask(workerData.task, workerData.request));
