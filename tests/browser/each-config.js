import { assert } from "chai";
import { builtinConfigs, forceConfig } from "sluice-gpu/testing";

/** Runs `check` with each of a built-in's configurations. */
export async function withEachConfig(gpu, name, check) {
  const configs = builtinConfigs(gpu, name);
  assert.isNotEmpty(configs);
  for (const [index, config] of configs.entries()) {
    forceConfig(gpu, name, index);
    try {
      await check(config);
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
  for (const { status, reason } of tuned[0].results) assert.oneOf(status, ["ok", "skipped"], reason);
}
