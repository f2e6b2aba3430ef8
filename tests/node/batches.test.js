import { assert } from "chai";
import { it } from "node:test";
import { withRuntime } from "../support/runtimes.js";

/** Each launch binds 128 MiB. */
const submitsOfBurst = (vendor, launches) =>
  withRuntime({ backend: "dry", profile: { vendor } }, async (gpu) => {
    const [x, y] = [gpu.zeros("f32", 2 ** 24), gpu.zeros("f32", 2 ** 24)];
    const burst = async (count) => {
      for (let launch = 0; launch < count; launch++) gpu.elementwise("y = x;", { x, y });
      await gpu.sync();
      return gpu.stats().flushes.launches;
    };
    const before = await burst(1);
    return (await burst(launches)) - before;
  });

it("a burst's batches of large launches grow to 512 MiB, or to 4 GiB on a desktop GPU", async () => {
  for (const [vendor, launchesInBatch] of Object.entries({ apple: 4, intel: 4, nvidia: 32, amd: 32 })) {
    const [short, long] = await Promise.all([100, 420].map((launches) => submitsOfBurst(vendor, launches)));
    assert.equal(long - short, 320 / launchesInBatch, vendor);
  }
});
