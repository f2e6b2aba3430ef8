import * as suites from "../support/primitive-suites/index.js";
import { onSharedRuntime } from "./shared-runtime.js";

describe("primitives:", () => {
  const test = onSharedRuntime();
  for (const suite of Object.values(suites)) suite(describe, test);
});
