// The memory suite in Node, on the dry backend.
import { memory } from "./suites/memory.js";
import { Report } from "./suites/report.js";
import { runTask } from "./tasks/index.js";

const report = new Report(console.log);
console.log(`Node ${process.version}\n\n## memory`);
await memory({ small: process.argv.includes("--small"), backends: ["dry"], report, runAlone: runTask });
process.exitCode = report.sluiceFailed ? 1 : 0;
