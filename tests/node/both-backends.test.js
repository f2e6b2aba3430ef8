import * as runner from "node:test";
import { DRY } from "../support/runtimes.js";
import * as suites from "../support/suites/index.js";

for (const suite of Object.values(suites)) suite(runner, DRY, { seeds: 8 });
