// The program that every loading route runs on the CPU backend.
import { fixture } from "./app.js";
import { pageWith } from "./saxpy.js";

export const CPU_RESULT = {
  values: [2, 4, 6],
  isSluiceError: true,
  code: "kernel-fault",
  kind: "out-of-bounds",
  line: 3,
};

/** What cpu.html reports: the page's result, and its worker's. */
export const CPU_RESULTS = [CPU_RESULT, CPU_RESULT];

/** Where the program imports `createRuntime` and `cpu` from. */
export const cpuFiles = (specifier = "sluice-gpu", cpuSpecifier = "sluice-gpu/cpu") => ({
  "cpu.html": pageWith("./cpu-main.js"),
  "on-cpu.js": fixture("on-cpu.js")
    .replace('"sluice-gpu"', `"${specifier}"`)
    .replace('"sluice-gpu/cpu"', `"${cpuSpecifier}"`),
  ...Object.fromEntries(["cpu-main.js", "cpu-worker.js", "report.js"].map((name) => [name, fixture(name)])),
});
