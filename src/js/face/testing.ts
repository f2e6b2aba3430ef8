// The public API, and hooks for this project's own tests and benchmarks. Not part of the package.

import { wasmMemory } from "./load.js";
import type { Runtime } from "./runtime-type.js";
import { SluiceRuntime } from "./runtime.js";

export * from "./index.js";

export function builtinConfigs(gpu: Runtime, name: string): object[] {
  return SluiceRuntime.lifecycleOf(gpu)
    .session.call<string[]>("builtinConfigs", [name])
    .map((config) => JSON.parse(config));
}

/** Makes a built-in use one configuration and no other. Null lets it choose again. */
export function forceConfig(gpu: Runtime, name: string, config: number | null): void {
  SluiceRuntime.lifecycleOf(gpu).session.call("forceConfig", [name, config]);
}

/** Only once a runtime has been created. */
export function wasmMemoryBytes(): number {
  return wasmMemory.buffer.byteLength;
}
