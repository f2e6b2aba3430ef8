import { describe, it } from "node:test";
import { cpu } from "sluice-gpu/cpu";
import { CALLS, resultOfCall } from "../support/primitive-suites/calls.js";
import { assertSame, sample } from "../support/primitives.js";
import { withRuntime } from "../support/runtimes.js";

describe("on a grid past the device's limit", () => {
  for (const [name, call] of Object.entries(CALLS)) {
    it(`${name} gives the same`, async () => {
      const run = (profile) =>
        withRuntime({ backend: cpu(), profile }, (gpu) => resultOfCall(gpu, call, sample("f32", 9000, "whole"), 8500));
      assertSame(await run({ maxComputeWorkgroupsPerDimension: 2 }), await run(), "the result");
    });
  }
});
