// The public API, and hooks for this project's own tests and benchmarks. Not part of the package.

import { SluiceRuntime } from "./runtime/runtime.js";
import type { Runtime } from "./types/runtime.js";
import { Instance } from "./wasm/instance.js";

export * from "./index.js";

export function builtinConfigs(gpu: Runtime, name: string): object[] {
  return SluiceRuntime.sessionOf(gpu)
    .call((core) => core.builtinConfigs(name))
    .map((config) => JSON.parse(config));
}

/** Makes a built-in use one configuration and no other. Null lets it choose again. */
export function forceConfig(gpu: Runtime, name: string, config: number | null): void {
  SluiceRuntime.sessionOf(gpu).call((core) => core.forceConfig(name, config));
}

/** Causes a panic in the runtime's wasm instance. */
export function panic(gpu: Runtime): void {
  const { link } = SluiceRuntime.sessionOf(gpu);
  link.enter(() => link.instance.glue.panic());
}

/** The memory of all the wasm instances together. */
export function wasmMemoryBytes(): number {
  return Instance.all.reduce((bytes, { memory }) => bytes + memory.buffer.byteLength, 0);
}
