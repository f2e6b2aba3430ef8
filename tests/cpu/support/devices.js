// The devices that the built-ins are swept over. Only the testing build can force a configuration.
import { assert } from "chai";
import { it } from "node:test";
import { cpu } from "sluice-gpu/cpu";
import { builtinConfigs, createRuntime, forceConfig } from "../../../build/testing/index.js";

async function askDryRuntime(profile, ask) {
  const dry = await createRuntime({ backend: "dry", profile });
  const answer = ask(dry);
  dry.dispose();
  return answer;
}

const limitsOf = (profile) =>
  askDryRuntime(profile, ({ properties }) =>
    Object.fromEntries(Object.entries(properties.toJSON()).filter(([name]) => /^(max|min|isCompatibility)/.test(name))),
  );

export const LIMITS = {
  default: await limitsOf("webgpu-default"),
  compatibility: await limitsOf("webgpu-compatibility"),
  roomy: await limitsOf({ maxComputeWorkgroupStorageSize: 32_768 }),
  desktop: await limitsOf({
    maxComputeWorkgroupStorageSize: 49_152,
    maxComputeInvocationsPerWorkgroup: 1024,
    maxComputeWorkgroupSizeX: 1024,
  }),
};

export const DEVICES = [
  { limits: "default" },
  { limits: "compatibility" },
  { limits: "default", subgroupSize: 4 },
  { limits: "compatibility", subgroupSize: 8 },
  { limits: "default", subgroupSize: 32 },
  { limits: "compatibility", subgroupSize: 128 },
  { limits: "default", subgroupSize: 128 },
];

export const configsOf = (name) => askDryRuntime(undefined, (dry) => builtinConfigs(dry, name));

/** Runs `body` under all the default checks. `forced` is a built-in's name and the index of its configuration. */
export async function onDevice(
  { limits, features = [], vendor, wgslFeatures = ["subgroup_id"], ...options },
  forced,
  body,
) {
  const profile = { ...LIMITS[limits], features, vendor, wgslFeatures };
  const gpu = await createRuntime({ backend: cpu(options), profile });
  try {
    if (forced) forceConfig(gpu, ...forced);
    await body(gpu);
    await gpu.sync();
  } finally {
    gpu.dispose();
  }
}

/** The testing build has a SluiceError class of its own, which the usual `assertRejects` does not know. */
export async function assertRefused(promise, code, pattern) {
  const error = await promise.then(
    () => assert.fail(`expected "${code}", but the promise resolved`),
    (error) => error,
  );
  assert.equal(error.code, code, error.stack);
  assert.match(error.message, pattern);
}

/** The threads in a workgroup of reduce, scan or sort. */
const threadsOn = ({ limits }) => Math.min(LIMITS[limits].maxComputeInvocationsPerWorkgroup, 256);

/** Five devices have subgroups, so with this many hands every configuration meets every case. */
const HANDS = 4;

/**
 * Tests each of a built-in's configurations on each device. `casesFor(config, threads)` lists functions of a runtime.
 * They are dealt out among the devices, since all of them on each would take minutes. OneSweep fits none of these
 * devices, and has a test file of its own.
 */
export async function sweep(name, casesFor) {
  const configs = await configsOf(name);
  assert.isNotEmpty(configs);
  for (const [index, config] of configs.entries()) {
    if (config.oneSweep) continue;
    for (const [place, device] of DEVICES.entries()) {
      const seed = index * DEVICES.length + place;
      const cases = casesFor(config, threadsOn(device)).filter((_, at) => at % HANDS === (index + place) % HANDS);
      const isRefused = config.subgroups && !device.subgroupSize;
      const runAll = async (gpu) => {
        for (const check of cases) await check(gpu);
        assert.isAbove(gpu.stats().launches, 0);
      };
      it(`${name} ${JSON.stringify(config)} is ${isRefused ? "refused" : "right"} on ${JSON.stringify(device)}`, () =>
        onDevice({ ...device, seed }, [name, index], (gpu) =>
          isRefused ? assertRefused(runAll(gpu), "unsupported", /subgroups/) : runAll(gpu),
        ));
    }
  }
}
