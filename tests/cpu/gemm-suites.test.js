// GEMM's integers, quantized weights, batch axes and epilogues, under all the default checks.
import { describe, it } from "node:test";
import { cpu } from "sluice-gpu/cpu";
import * as suites from "../support/gemm-suites/index.js";
import { onRuntime } from "../support/runtimes.js";

const test = onRuntime(it, { backend: cpu({ seed: 0 }), profile: "webgpu-default" });
for (const suite of Object.values(suites)) suite(describe, test);

describe("with no packed dot products", () => {
  const profile = { wgslFeatures: ["pointer_composite_access"] };
  suites.integersSuite(describe, onRuntime(it, { backend: cpu({ seed: 1 }), profile }));
});
