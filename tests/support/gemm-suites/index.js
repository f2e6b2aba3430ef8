// Each suite takes `describe`, and a `test` that hands its body a runtime. They use the untuned configurations.
export { batchesSuite } from "./batches.js";
export { epiloguesSuite } from "./epilogues.js";
export { integersSuite } from "./integers.js";
export { quantizedSuite } from "./quantized.js";
