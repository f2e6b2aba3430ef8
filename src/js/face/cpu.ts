import { type CpuBackend, type CpuOptions, backendOf } from "./cpu/backend.js";
import { outsideViteCache } from "./wasm/sources.js";

export type { CpuBackend, CpuOptions } from "./cpu/backend.js";
export type { FaultPlace, KernelFault } from "./types/faults.js";

/**
 * `createRuntime({ backend: cpu() })` gives a runtime whose kernels and built-ins really execute, with no GPU, and
 * whose errors name a kernel's bugs by line. `profile` works as in dry mode.
 */
export const cpu = (options?: CpuOptions): CpuBackend => {
  // `cpu` is an arrow, because webpack 5.114's minifier drops a declared function from `{ backend: cpu() }`.
  // Bundlers recognise exactly this form of `new URL`, and copy the file.
  return backendOf(options, () => outsideViteCache(new URL("./sluice_cpu_bg.wasm", import.meta.url)));
};
