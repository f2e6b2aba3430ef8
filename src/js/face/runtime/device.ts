// Requests the device through JS, because wgpu would ask only for the features and limits that it knows.

import { SluiceError, messageOf, mismatch } from "../errors.js";
import type { RuntimeOptions } from "../types/api.js";

const COMPUTE_FEATURES =
  /^(core-features|shader-f16|subgroup|timestamp-query$|float32-filt|bgra8unorm-st|texture-formats)|subgroup-matrix/;
const DRY_ADVICE = 'For tests without a GPU, use `createRuntime({ backend: "dry" })`.';

export interface Connection {
  device: GPUDevice;
  isOurs: boolean;
  /** As `DeviceFacts` in `src/js/lifecycle.rs`. The description has the shape of a saved profile. */
  facts: { description: object; subgroupMatrices: object[] };
}

export async function connect(options: RuntimeOptions, given: GPUDevice | undefined): Promise<Connection> {
  const gpu: GPU | undefined = options.gpu ?? globalThis.navigator?.gpu;
  if (given) {
    if (typeof given.createBuffer !== "function") throw mismatch("device", "a GPUDevice", given);
    return describe(given, given.adapterInfo, gpu, false);
  }
  if (!gpu) throw new SluiceError("unavailable", `${whyNoWebGpu()} ${DRY_ADVICE}`);
  if (typeof gpu.requestAdapter !== "function") throw mismatch("gpu", "a GPU object", gpu);

  const refused = (error: unknown): never => {
    throw new SluiceError("unavailable", `The browser refused a GPU device: ${messageOf(error)}`, [], { cause: error });
  };
  const adapter = await gpu
    .requestAdapter({ powerPreference: options.powerPreference ?? "high-performance" })
    .catch(refused);
  if (!adapter) {
    const advice =
      "Check that hardware acceleration is on and the driver is current (see chrome://gpu or about:support).";
    throw new SluiceError("unavailable", `WebGPU is present but offers no adapter. ${advice} ${DRY_ADVICE}`);
  }
  const requiredFeatures = [...adapter.features].filter((name) => COMPUTE_FEATURES.test(name)) as GPUFeatureName[];
  const device = await adapter.requestDevice({ requiredFeatures, requiredLimits: limitsOf(adapter) }).catch(refused);
  return describe(device, adapter.info, gpu, true);
}

function whyNoWebGpu(): string {
  if (globalThis.isSecureContext === false)
    return "WebGPU needs a secure context: serve the page over HTTPS or from localhost.";
  if ("process" in globalThis && !("document" in globalThis)) {
    return "There is no `navigator.gpu` here. In Node, pass `gpu: create([])` from the `webgpu` package.";
  }
  return "This browser has no WebGPU (`navigator.gpu`). Use a current Chrome, Edge, Firefox or Safari.";
}

function limitsOf({ limits }: GPUAdapter | GPUDevice): Record<string, number> {
  const found: Record<string, number> = {};
  for (const name in limits) {
    const value: unknown = Reflect.get(limits, name);
    if (typeof value === "number") found[name] = value;
  }
  return found;
}

function describe(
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
        features: [...device.features].sort(),
        wgslFeatures: [...(gpu?.wgslLanguageFeatures ?? [])].sort(),
      },
      subgroupMatrices: Array.from(matrices, ({ componentType, resultComponentType, M, N, K }) => {
        return { componentType, resultComponentType, M, N, K };
      }),
    },
  };
}
