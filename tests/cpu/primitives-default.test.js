// The primitives under all the default checks, at WebGPU's default limits.
import { describe, it } from "node:test";
import { cpu } from "sluice-gpu/cpu";
import * as suites from "../support/primitive-suites/index.js";
import { onRuntime } from "../support/runtimes.js";

const options = { backend: cpu({ seed: 0 }), profile: "webgpu-default" };
for (const suite of Object.values(suites)) suite(describe, onRuntime(it, options));
