// Metal has 32 query sets for all tabs together, and gives an invalid one after that.
import { assert } from "chai";
import { assertContents } from "../support/index.js";
import { add } from "../support/kernels.js";
import { WEBGPU, range, withRuntime } from "../support/runtimes.js";
import { FAST, spinner, spinnerArgs } from "../support/spinner.js";

/** Runs `body` on a device with timestamps, if the adapter has them. `change` alters each query set's descriptor. */
async function withQuerySets(change, body) {
  const adapter = await navigator.gpu.requestAdapter({ powerPreference: "high-performance" });
  const hasTimestamps = adapter.features.has("timestamp-query");
  const device = await adapter.requestDevice({ requiredFeatures: hasTimestamps ? ["timestamp-query"] : [] });
  let created = 0;
  device.createQuerySet = (descriptor) => {
    created++;
    return GPUDevice.prototype.createQuerySet.call(device, change(descriptor));
  };
  await withRuntime({ ...WEBGPU, device }, (gpu) => body(gpu, hasTimestamps));
  device.destroy();
  assert.equal(created, hasTimestamps ? 1 : 0);
}

/** Traces that overlap, of which one has more launches than a query set has room for. Gives their launches. */
async function traceLaunches(gpu) {
  const x = gpu.zeros("f32", 1);
  const traces = await Promise.all([1, 2100, 3].map((count) => gpu.trace(() => range(count, () => add(gpu, x, 1)))));
  await assertContents(x, [2104]);
  const launches = traces.flatMap(({ entries }) => entries.filter(({ kind }) => kind === "launch"));
  assert.lengthOf(launches, 2104);
  return launches;
}

async function assertTunes(gpu) {
  const { best, source, results } = await spinner(gpu).tune(spinnerArgs(gpu));
  assert.deepEqual([best, source], [FAST, "measured"]);
  for (const { status, ms } of results) assert.deepEqual([status, ms > 0], ["ok", true]);
}

describe("a device's query set", () => {
  it("is the only one, whatever is traced and tuned", () =>
    withQuerySets(
      (descriptor) => descriptor,
      async (gpu, hasTimestamps) => {
        for (const { gpuMs } of await traceLaunches(gpu)) assert.equal(gpuMs >= 0, hasTimestamps);
        await assertTunes(gpu);
      },
    ));

  const invalid = (descriptor) => ({ ...descriptor, count: 2 ** 20 });

  it("that is invalid leaves traced work in effect, with no gpuMs", () =>
    withQuerySets(invalid, async (gpu) => {
      for (const launch of await traceLaunches(gpu)) assert.isUndefined(launch.gpuMs);
    }));

  it("that is invalid leaves tuning to the wall clock", () => withQuerySets(invalid, assertTunes));
});
