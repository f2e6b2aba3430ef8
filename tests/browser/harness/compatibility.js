// Makes every device of the page a real compatibility-mode one with the default limits, as the weakest phone has.

const CORE = "core-features-and-limits";

export async function allowOnlyCompatibilityDevices() {
  const { requestAdapter } = GPU.prototype;
  GPU.prototype.requestAdapter = function (options) {
    return requestAdapter.call(this, { ...options, featureLevel: "compatibility" });
  };
  const { requestDevice } = GPUAdapter.prototype;
  GPUAdapter.prototype.requestDevice = async function ({ requiredFeatures = [] } = {}) {
    const device = await requestDevice.call(this, { requiredFeatures: requiredFeatures.filter((it) => it !== CORE) });
    if (device.features.has(CORE) || device.limits.maxComputeInvocationsPerWorkgroup !== 128) {
      throw new Error("this browser gave a core device where a compatibility-mode one was asked for");
    }
    return device;
  };
  const adapter = await navigator.gpu.requestAdapter();
  (await adapter.requestDevice()).destroy();
}
