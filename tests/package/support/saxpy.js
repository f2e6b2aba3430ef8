// The program that every loading route runs.
import { fixture } from "./app.js";

export const SAXPY_RESULT = [12, 24, 36];

/** @param {string} script */
export const pageWith = (script) => `<!doctype html><script type="module" src="${script}"></script>`;

/**
 * index.html runs the kernel in the page, and worker.html in a module worker.
 * @param {string} [specifier] where they import Sluice from
 */
export const saxpyFiles = (specifier = "sluice-gpu") => ({
  "index.html": pageWith("./main.js"),
  "worker.html": pageWith("./with-worker.js"),
  ...Object.fromEntries(
    ["main.js", "with-worker.js", "worker.js", "saxpy.js", "report.js"].map((name) => [
      name,
      fixture(name).replace('"sluice-gpu"', `"${specifier}"`),
    ]),
  ),
});
