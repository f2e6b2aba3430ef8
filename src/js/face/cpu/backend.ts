// This entry holds only its wasm's glue. The entry that has `createRuntime` does all else, so that the app sees one set
// of classes.

import { newGlue } from "#cpu-glue";
import type { RuntimeOptions } from "../types/api.js";
import type { FaultPlace } from "../types/faults.js";
import { CPU_BACKEND, type CpuRequest, type WasmSource } from "../wasm/sources.js";

export interface CpuOptions {
  /** Default: all but `nan`. With `false` it is a plain fallback, and an access out of bounds does what WGSL allows. */
  checks?: boolean | { bounds?: boolean; races?: boolean; uninitialized?: boolean; nan?: boolean };
  /** Adds the feature `subgroups`, at this width. */
  subgroupSize?: 4 | 8 | 16 | 32 | 64 | 128;
  /** Picks the order of workgroups and threads. Equal seeds give equal runs. The default, 0, is ascending order. */
  seed?: number;
  /** Loop iterations of one thread before it counts as endless. The default ends such a loop within seconds. */
  maxIterations?: number;
  /** Gets each `// @print(...)`. Default: `console.log`, for the first 100 of a launch. */
  onPrint?(text: string, place: FaultPlace): void;
  /** Where to get this entry's wasm. Only the first runtime that loads it looks here. */
  wasm?: RuntimeOptions["wasm"];
}

/** A value for the option `backend`. It may serve any number of runtimes. */
export interface CpuBackend {
  readonly [Symbol.toStringTag]: "CpuBackend";
}

// Only a program that imports this entry sees the third backend in types, so none that was written for two breaks.
declare module "../types/backends.js" {
  interface Backends {
    cpu: CpuBackend;
  }
}

/** @internal */
export function backendOf(options: unknown, ownWasm: () => WasmSource): CpuBackend {
  const advice = "Serve sluice-gpu/sluice_cpu_bg.wasm and pass its URL to `cpu` as the option `wasm`.";
  const request: CpuRequest = { options, build: { newGlue, ownWasm, advice } };
  return Object.freeze({ [Symbol.toStringTag]: "CpuBackend" as const, [CPU_BACKEND]: request });
}
