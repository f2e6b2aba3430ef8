// Finds a runtime's device, and describes it for the wasm.

import { mismatch } from "../errors.js";
import type { RuntimeOptions } from "../types/api.js";
import { type Allowance, limitsOf, requestDevice } from "./request.js";

/** No core device has fewer. */
const CORE_THREADS = 256;
/** `GPUTextureUsage.TEXTURE_BINDING`, which Node lacks unless the app installs it. */
const TEXTURE_BINDING = 4;

export interface Connection {
  device: GPUDevice;
  isOurs: boolean;
  /** As `DeviceFacts` in `src/js/lifecycle.rs`. The description has the shape of a saved profile. */
  facts: { description: object; subgroupMatrices: object[]; importsVideo: boolean };
}

export async function connect(
  options: RuntimeOptions,
  allowance: Allowance,
  given: GPUDevice | undefined,
): Promise<Connection> {
  const gpu: GPU | undefined = options.gpu ?? globalThis.navigator?.gpu;
  if (given) {
    if (typeof given.createBuffer !== "function") throw mismatch("device", "a GPUDevice", given);
    return connectionTo(given, given.adapterInfo, gpu, false);
  }
  const { device, adapter } = await requestDevice(gpu, options, allowance);
  return connectionTo(device, adapter.info, gpu, true);
}

/** A browser that predates compatibility mode lacks the core feature too, though all its devices are core. */
function isCompatibility(device: GPUDevice): boolean {
  if (device.features.has("core-features-and-limits")) return false;
  if (device.limits.maxComputeInvocationsPerWorkgroup < CORE_THREADS) return true;
  // Only in compatibility mode is a texture tied to one view dimension. A test's mock may have no textures.
  const texture = device.createTexture?.({ size: [1, 1], format: "r8unorm", usage: TEXTURE_BINDING });
  texture?.destroy();
  return texture?.textureBindingViewDimension !== undefined;
}

function connectionTo(
  device: GPUDevice,
  info: GPUAdapterInfo | undefined,
  gpu: GPU | undefined,
  isOurs: boolean,
): Connection {
  const { vendor, architecture, description, subgroupMinSize, subgroupMaxSize } = info ?? {};
  const matrices: Iterable<Record<string, unknown>> = (info && Reflect.get(info, "subgroupMatrixConfigs")) ?? [];
  return {
    device,
    isOurs,
    facts: {
      description: {
        ...limitsOf(device),
        ...{ vendor, architecture, description, subgroupMinSize, subgroupMaxSize },
        isSoftware:
          info?.isFallbackAdapter || /swiftshader|llvmpipe|lavapipe|\bwarp\b/i.test(`${architecture} ${description}`),
        isCompatibility: isCompatibility(device),
        features: [...device.features].sort(),
        wgslFeatures: [...(gpu?.wgslLanguageFeatures ?? [])].sort(),
      },
      importsVideo: "importExternalTexture" in device,
      subgroupMatrices: Array.from(matrices, ({ componentType, resultComponentType, M, N, K }) => {
        return { componentType, resultComponentType, M, N, K };
      }),
    },
  };
}
