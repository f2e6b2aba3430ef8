import * as suites from "../support/primitive-suites/index.js";
import { WEBGPU } from "../support/runtimes.js";

for (const suite of Object.values(suites)) suite({ describe, it }, WEBGPU);
