import { assert } from "chai";
import { createRuntime } from "sluice-gpu";
import { builtinConfigs, forceConfig } from "sluice-gpu/testing";
import { assertRejects } from "../support/index.js";

/** At WebGPU's default limits, with no optional feature but subgroups. */
export async function createModestRuntime() {
  using dry = await createRuntime({ backend: "dry" });
  const profile = { ...dry.properties.toJSON(), features: ["subgroups"], wgslFeatures: ["subgroup_id"] };
  return createRuntime({ persistTuning: false, profile });
}

/** The threads in a built-in's workgroup. */
export const workgroupSize = (gpu) => Math.min(gpu.properties.maxComputeInvocationsPerWorkgroup, 256);

/** The code and the message with which a configuration is refused, if the device lacks what it needs. */
function refusalOf({ properties }, { subgroups, oneSweep, threads }) {
  if (subgroups && !properties.features.includes("subgroups")) return ["unsupported", /subgroups/];
  const memory = threads > 256 ? 49_152 : 32_768;
  const fits = properties.maxComputeWorkgroupStorageSize >= memory && properties.maxComputeWorkgroupSizeX >= threads;
  return oneSweep && !(fits && properties.maxComputeInvocationsPerWorkgroup >= threads)
    ? ["limit", /OneSweep/]
    : undefined;
}

/** Runs `check` with each of a built-in's configurations. One that needs more than the device has must say so. */
export async function withEachConfig(gpu, name, check) {
  const configs = builtinConfigs(gpu, name);
  assert.isNotEmpty(configs);
  for (const [index, config] of configs.entries()) {
    forceConfig(gpu, name, index);
    try {
      const refusal = refusalOf(gpu, config);
      await (refusal ? assertRejects(check(config), ...refusal) : check(config));
    } catch (error) {
      throw new Error(`${JSON.stringify(config)}: ${error.message}`, { cause: error });
    } finally {
      forceConfig(gpu, name, null);
    }
  }
}

/** Tunes the one built-in that `body` calls. The tuner must find no configuration faulty. */
export async function assertTunes(gpu, body) {
  const { tuned } = await gpu.rehearse(body, { tune: true });
  assert.lengthOf(tuned, 1);
  assert.equal(tuned[0].source, "measured");
  for (const { config, status, reason } of tuned[0].results) {
    assert.equal(status, refusalOf(gpu, config) ? "skipped" : "ok", reason);
  }
}
