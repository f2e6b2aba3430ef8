// The primitives under all the default checks, at WebGPU's default limits.
import * as runner from "node:test";
import { cpu } from "sluice-gpu/cpu";
import * as suites from "../support/primitive-suites/index.js";

const options = { backend: cpu({ seed: 0 }), profile: "webgpu-default" };
for (const suite of Object.values(suites)) suite(runner, options);
