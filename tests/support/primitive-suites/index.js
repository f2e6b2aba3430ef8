// Each suite takes `describe`, and a `test` that hands its body a runtime on any backend that executes kernels.
export { compactSuite } from "./compact.js";
export { histogramSuite } from "./histogram.js";
export { randomSuite } from "./random.js";
export { reduceSuite } from "./reduce.js";
export { runtimeSuite } from "./runtime.js";
export { scanSuite } from "./scan.js";
export { snippetsSuite } from "./snippets.js";
export { sortSuite } from "./sort.js";
export { topKSuite } from "./top-k.js";
export { transposeSuite } from "./transpose.js";
