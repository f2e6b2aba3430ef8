import { assert } from "chai";
import { builtinConfigs, forceConfig } from "sluice-gpu/testing";

/** Runs `check` with each of a built-in's configurations. One that the device cannot run must say so. */
export async function withEachConfig(gpu, name, check) {
  try {
    for (const [index, config] of builtinConfigs(gpu, name).entries()) {
      forceConfig(gpu, name, index);
      const { features, maxComputeWorkgroupStorageSize } = gpu.properties;
      const workgroupBytes = (config.items ?? 0) * 1024 + (config.subgroups ? 16 : 0);
      const lacksSubgroups = config.subgroups && !features.includes("subgroups");
      const refusal = lacksSubgroups ? "unsupported" : workgroupBytes > maxComputeWorkgroupStorageSize && "limit";
      const error = await check(config).catch((error) => error);
      if (refusal) assert.equal(error?.code, refusal, JSON.stringify(config));
      else if (error) throw Object.assign(error, { message: `${JSON.stringify(config)}: ${error.message}` });
    }
  } finally {
    forceConfig(gpu, name, null);
  }
}
