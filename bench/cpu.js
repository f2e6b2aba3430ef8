// The CPU backend's suite, in Node.
import { cpu } from "./suites/cpu.js";
import { Report } from "./suites/report.js";

const report = new Report(console.log);
console.log(`Node ${process.version}\n\n## cpu`);
await cpu({ small: process.argv.includes("--small"), report });
process.exitCode = report.sluiceFailed ? 1 : 0;
