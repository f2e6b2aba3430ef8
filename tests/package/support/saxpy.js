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

/** The same pages, with the kernel imported from saxpy.wgsl. @param {string} [specifier] */
export const importedSaxpyFiles = (specifier = "sluice-gpu") => ({
  ...saxpyFiles(),
  "saxpy.js": fixture("imported/saxpy.js").replace('"sluice-gpu"', `"${specifier}"`),
  "saxpy.wgsl": fixture("imported/saxpy.wgsl"),
});
