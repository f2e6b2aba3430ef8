// The suites that hold on every backend.
import * as runner from "node:test";
import { cpu } from "sluice-gpu/cpu";
import * as allSuites from "../support/suites/index.js";

const { bindingsSuite, poisonSuite, ...suites } = allSuites;
// Its tests expect winners to be stored. `tuning.test.js` takes its place.
delete suites.tunablesSuite;

for (const suite of Object.values(suites)) suite(runner, { backend: cpu() }, { seeds: 2 });

// This one reads unwritten bytes on purpose.
poisonSuite(runner, { backend: cpu({ checks: { uninitialized: false } }) });

// The backend has no `buffer` type, so it acts as a browser that lacks it.
bindingsSuite(runner, { backend: cpu(), profile: { wgslFeatures: ["pointer_composite_access"] } });
