// What both entries export, besides their `createRuntime`.

import { mismatch } from "./errors.js";

export type { DType, TypedArrayOf } from "./values/arrays.js";
export { DeviceBuffer } from "./buffers/buffer.js";
export { DeviceTexture } from "./buffers/texture.js";
export { type Diagnostic, SluiceError, type SluiceErrorCode } from "./errors.js";
export { DeviceProperties, type StaticProperties } from "./runtime/properties.js";
export type { FaultPlace, KernelFault } from "./types/faults.js";
export type { Graph } from "./types/graph.js";
export type { Runtime } from "./types/runtime.js";
export type { ArgsOf, EntryPointOf, KernelOf, KernelOptionsOf, ModuleOf, StandInOf } from "./types/typed-kernels.js";
export type { Wgsl } from "./types/wgsl.js";

// Whatever these files export is public, and so is promised to stay from its first release on.
export type * from "./types/tuning.js";
export type * from "./types/api.js";
export type * from "./types/gemm.js";
export type * from "./types/kernels.js";
export type * from "./types/primitives.js";

/** Rounds up to a power of two, for tuning keys. */
export function bucket(n: number): number {
  if (!Number.isFinite(n) || n < 0) throw mismatch("bucket", "a non-negative number", n);
  let power = 1;
  while (power < n) power *= 2;
  return power;
}
