// Requests the device through JS, because wgpu would ask only for the features and limits that it knows.

import { SluiceError, messageOf, mismatch } from "../errors.js";
import type { RuntimeOptions } from "../types/api.js";

const CORE_FEATURE = "core-features-and-limits";
const FILTERING_FEATURE = "float32-filterable";
const COMPUTE_FEATURES = /^(shader-f16|subgroup|timestamp-query$|bgra8unorm-st|texture-formats)|subgroup-matrix/;
const BUFFER_SIZE_LIMITS = ["maxBufferSize", "maxStorageBufferBindingSize"];
const DRY_ADVICE = 'For tests without a GPU, use `createRuntime({ backend: "dry" })`, or "sluice-gpu/cpu".';

/** As `Allowance` in `src/device/profile.rs`. */
export interface Allowance {
  features?: string[] | null;
  isCompatibility: boolean;
}

/** Asks for all that the adapter lists, as far as the profile allows, and for lesser limits each time that is refused. */
export async function requestDevice(
  gpu: GPU | undefined,
  options: RuntimeOptions,
  allowance: Allowance,
): Promise<{ adapter: GPUAdapter; device: GPUDevice }> {
  if (!gpu) throw new SluiceError("unavailable", `${whyNoWebGpu()} ${DRY_ADVICE}`);
  if (typeof gpu.requestAdapter !== "function") throw mismatch("gpu", "a GPU object", gpu);

  const givenUp = new Set<string>();
  for (;;) {
    // A refusal may use up the adapter, so each attempt takes a new one.
    const adapter = await requestAdapter(gpu, options, allowance);
    const requiredFeatures = [...adapter.features].filter((name) => isWanted(name, allowance)) as GPUFeatureName[];
    const limits = Object.entries(limitsOf(adapter)).filter(([name]) => !givenUp.has(name));
    const requiredLimits = Object.fromEntries(limits);
    try {
      return { adapter, device: await adapter.requestDevice({ requiredFeatures, requiredLimits }) };
    } catch (error) {
      if (limits.length === 0) refused(error);
      for (const name of suspects(Object.keys(requiredLimits), messageOf(error))) givenUp.add(name);
    }
  }
}

async function requestAdapter(gpu: GPU, options: RuntimeOptions, allowance: Allowance): Promise<GPUAdapter> {
  const powerPreference = options.powerPreference ?? "high-performance";
  const core = allowance.isCompatibility ? null : await gpu.requestAdapter({ powerPreference }).catch(refused);
  if (core) return core;

  const adapter = await gpu.requestAdapter({ powerPreference, featureLevel: "compatibility" }).catch(refused);
  if (!adapter) {
    const advice =
      "Check that hardware acceleration is on and the driver is current (see chrome://gpu or about:support).";
    throw new SluiceError("unavailable", `WebGPU is present but offers no adapter. ${advice} ${DRY_ADVICE}`);
  }
  if (!options.compatibility && !allowance.isCompatibility) {
    const advice = "To accept it, with its lower limits, use `createRuntime({ compatibility: true })`.";
    throw new SluiceError("unavailable", `This browser offers only a compatibility-mode adapter. ${advice}`);
  }
  return adapter;
}

function isWanted(feature: string, { features, isCompatibility }: Allowance): boolean {
  if (feature === CORE_FEATURE) return !isCompatibility;
  // A feature that the profile hides is still requested, for the app's own passes, and Sluice refuses its use. It
  // cannot refuse filtering, because it does not see the format behind a texture view. So the device must lack it.
  if (feature === FILTERING_FEATURE) return features?.includes(feature) ?? true;
  return COMPUTE_FEATURES.test(feature);
}

/** The limits that a refusal names; or else the buffer sizes, which are the largest; or else all the rest. */
function suspects(requested: string[], message: string): string[] {
  const among = (names: string[]): string[] => requested.filter((name) => names.includes(name));
  return [among(message.split(/\W+/)), among(BUFFER_SIZE_LIMITS)].find((names) => names.length > 0) ?? requested;
}

function refused(error: unknown): never {
  throw new SluiceError("unavailable", `The browser refused a GPU device: ${messageOf(error)}`, [], { cause: error });
}

function whyNoWebGpu(): string {
  if (globalThis.isSecureContext === false)
    return "WebGPU needs a secure context: serve the page over HTTPS or from localhost.";
  if ("process" in globalThis && !("document" in globalThis)) {
    return "There is no `navigator.gpu` here. In Node, pass `gpu: create([])` from the `webgpu` package.";
  }
  return "This browser has no WebGPU (`navigator.gpu`). Use a current Chrome, Edge, Firefox or Safari.";
}

export function limitsOf({ limits }: GPUAdapter | GPUDevice): Record<string, number> {
  const found: Record<string, number> = {};
  for (const name in limits) {
    const value: unknown = Reflect.get(limits, name);
    if (typeof value === "number") found[name] = value;
  }
  return found;
}
