// Gives a test a runtime on the real device and one on the CPU backend.
import { assert } from "chai";
import { cpu } from "sluice-gpu/cpu";
import { WEBGPU, withRuntime } from "../../support/runtimes.js";

const TEXTURE_FEATURES = /^(float32-filterable|bgra8unorm-storage|texture-formats)/;
const MISMATCHES_SHOWN = 20;

export const IS_FIREFOX = navigator.userAgent.includes("Firefox");

export function withCpu({ features = [], ...options }, body) {
  return withRuntime({ backend: cpu(options), profile: { features: ["shader-f16", ...features] } }, body);
}

/** Calls `body(onCpu, onDevice)`. The CPU backend gets the device's texture formats, and always has f16. */
export function withBoth(body, options = {}) {
  return withRuntime(WEBGPU, (onDevice) => {
    const features = [...onDevice.properties.features].filter((name) => TEXTURE_FEATURES.test(name));
    return withCpu({ features, ...options }, (onCpu) => body(onCpu, onDevice));
  });
}

/** Whether a runtime has this device feature or WGSL language feature. */
export const has = ({ properties }, name) => [...properties.features, ...properties.wgslFeatures].includes(name);

/** `mismatches` are lines of text. */
export function assertNone(mismatches) {
  const shown = mismatches.slice(0, MISMATCHES_SHOWN).join("\n");
  if (mismatches.length > 0) assert.fail(`${mismatches.length} mismatches:\n${shown}`);
}

/** `placeOf` says in words what an index stands for. */
export function assertSame(actual, expected, placeOf = (index) => `element ${index}`, who = "the CPU") {
  assert.isAbove(expected.length, 0);
  assert.equal(actual.length, expected.length);
  const index = actual.findIndex((value, place) => value !== expected[place]);
  if (index >= 0) assert.fail(`${who} gave ${actual[index]}, not ${expected[index]}, for ${placeOf(index)}`);
}
