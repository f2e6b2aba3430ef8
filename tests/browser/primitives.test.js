import { createRuntime } from "sluice-gpu";
import * as suites from "../support/primitive-suites/index.js";
import { WEBGPU } from "../support/runtimes.js";

describe("primitives:", () => {
  // The tests share a runtime, because compiling takes most of their time on a software GPU.
  let gpu;
  before(async () => (gpu = await createRuntime(WEBGPU)));
  after(() => gpu.dispose());

  const test = (title, body) =>
    it(title, async () => {
      await body(gpu);
      await gpu.sync();
    });
  for (const suite of Object.values(suites)) suite(describe, test);
});
