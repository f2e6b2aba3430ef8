import type { DeviceBuffer } from "../buffers/buffer.js";
import type { Diagnostic } from "../errors.js";
import type { Caller } from "./roles.js";

/**
 * Arguments by WGSL variable name. Each is one of:
 * - a `DeviceBuffer`. A binding made of one scalar type takes that dtype only; a struct of several takes any. It must
 *   be at least `minBytes` long, unless the grid is empty.
 * - a plain value for a uniform or read-only storage binding, copied at the call and packed by WGSL's layout rules: a
 *   number, an array or typed array (vectors; matrices flat or by column), or an object (structs).
 * - a `DeviceTexture`, or a sampler descriptor.
 * - a raw `GPUTexture` or `GPUTextureView`. A launch with one of these submits before it returns.
 * - for `texture_external`, a `VideoFrame`, an `HTMLVideoElement` or a `GPUExternalTexture`, which submit likewise, or a
 *   2D texture of rgba8unorm, bgra8unorm or rgba16float.
 *
 * A `var<immediate>` takes a plain value on every browser. A binding of WGSL's `buffer` type takes any dtype.
 *
 * A name that the module declares but this entry point does not use is ignored. An unknown one throws.
 */
export type KernelArgs = object;

export type Dim = number | readonly [number, number?, number?];

/**
 * `threads` is rounded up to whole workgroups, so the kernel must guard against the extra ones. An empty grid does
 * nothing. A grid past `maxComputeWorkgroupsPerDimension` works, with the built-in ids of the whole grid. Indirect
 * counts past that limit run nothing, as in WebGPU.
 */
export type Grid =
  | { threads: Dim; workgroups?: never; indirectWorkgroups?: never }
  | { workgroups: Dim; threads?: never; indirectWorkgroups?: never }
  | { indirectWorkgroups: DeviceBuffer<"u32">; threads?: never; workgroups?: never };

/** A length that only the GPU knows: the first element, as it is when the work runs. Above the maximum it is the maximum. */
export type Count = DeviceBuffer<"u32">;

/**
 * As many threads along x as a `Count` says, rounded up to whole workgroups, so the kernel must guard against the
 * extra ones. It works past `maxComputeWorkgroupsPerDimension` too. The kernel may bind the count, and write it.
 */
export interface CountGrid {
  threads: Count;
  maxThreads: number;
  workgroups?: never;
  indirectWorkgroups?: never;
}

export interface KernelOptions {
  /** Numbers or booleans for the module's `override` declarations, by name. */
  constants?: object;
  /** Default: the entry point's name. */
  label?: string;
}

/** Compiled on first launch, or ahead by `compile()`. Equal text and constants compile once per runtime. */
export interface KernelModule {
  readonly entryPoints: readonly string[];
  /** The entry point may be left out if there is only one. */
  kernel(entryPoint?: string, options?: KernelOptions): Kernel;
  /**
   * Checks the text and compiles every kernel taken so far (if none: every entry point whose overrides all have
   * defaults), in parallel and without stalling the GPU. Resolves with warnings. A module remembers only the 1,024
   * to 2,048 kernels that were last taken from it; an older one compiles at its first launch.
   */
  compile(): Promise<Diagnostic[]>;
}

/** To a caller this is `New`. Inside a function that takes the method's place, it is also `Released`; see `roles.ts`. */
type Added<Role, New, Released> = New & (Role extends "implementer" ? Released : unknown);

export interface Kernel<Args extends object = KernelArgs> {
  readonly label: string;
  readonly module: KernelModule;
  readonly workgroupSize: readonly [number, number, number];
  readonly workgroupMemoryBytes: number;
  /** The bindings that this entry point uses. */
  readonly bindings: Readonly<Record<string, KernelBinding>>;
  readonly isCompiled: boolean;
  /** Compiles in the background. Resolves with warnings. */
  compile(): Promise<Diagnostic[]>;
  /** Checks the arguments, records the launch, and returns at once. */
  launch<Role extends "implementer" = Caller>(args: Args, grid: Grid | Added<Role, CountGrid, Grid>): void;
}

export interface KernelBinding<Value = number | object, Unpacked = unknown> {
  readonly group: number;
  readonly binding: number;
  readonly kind: "uniform" | "read" | "read_write" | "texture" | "storage_texture" | "sampler";
  /** A buffer binding's least size. */
  readonly minBytes: number;
  /** The stride of a runtime-sized array, or else 0. */
  readonly stride: number;
  /** From plain values to this binding's bytes, for arrays of structs. */
  pack(value: Value): Uint8Array<ArrayBuffer>;
  unpack<V extends Unpacked = Unpacked>(bytes: ArrayBufferView): V;
}
