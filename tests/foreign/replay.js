// Runs a captured dispatch again, through Sluice's public API on the CPU backend.
import { createRuntime } from "sluice-gpu";
import { cpu } from "sluice-gpu/cpu";
import { bindingDtype } from "./binding-dtype.js";

/** The libraries choose their shaders by the device's features and limits, so the replay must have the same. */
export async function describeDevice() {
  const gpu = await createRuntime({ persistTuning: false });
  const profile = gpu.properties.toJSON();
  gpu.dispose();
  return profile;
}

/** @param {object} profile @param {{ bounds?: boolean, races?: boolean }} checks those not named are off */
export function cpuRuntime(profile, checks) {
  const backend = cpu({
    checks: { bounds: false, races: false, uninitialized: false, ...checks },
    subgroupSize: profile.features.includes("subgroups") ? profile.subgroupMaxSize : undefined,
  });
  return createRuntime({ backend, profile, persistTuning: false });
}

/**
 * @typedef {import("./capture.js").CapturedBinding & { name: string, dtype: string, actual: Uint8Array }} Output
 * @param {import("sluice-gpu").Runtime} gpu @param {import("./capture.js").Dispatch} dispatch
 * @returns {Promise<Output[]>} the writable bindings
 */
export async function replay(gpu, { code, entryPoint, constants, workgroups, bindings }) {
  const kernel = gpu.kernel(code, { entryPoint, constants });
  const args = Object.entries(kernel.bindings).map(([name, { group, binding, kind }]) => {
    const captured = bindings.find((it) => it.group === group && it.binding === binding);
    const dtype = bindingDtype(code, name);
    return { ...captured, name, kind, dtype, buffer: gpu.fromBytes(captured.before, dtype) };
  });
  try {
    kernel.launch(Object.fromEntries(args.map(({ name, buffer }) => [name, buffer])), { workgroups });
    const written = args.filter(({ kind }) => kind === "read_write");
    return await Promise.all(written.map(async (arg) => ({ ...arg, actual: await readBytes(arg.buffer) })));
  } finally {
    for (const { buffer } of args) buffer.dispose();
  }
}

async function readBytes(buffer) {
  const elements = await buffer.read();
  return new Uint8Array(elements.buffer, elements.byteOffset, elements.byteLength);
}
