import type { DType } from "../values/arrays.js";
import type { StaticProperties } from "../runtime/properties.js";
import type { Backends } from "./backends.js";
import type { TextureFormat, WasmModule, WebGpu, WebGpuDevice } from "./webgpu.js";

/**
 * Called inside `launch` in a kernel's place. Buffers arrive as typed arrays of their dtype, valid during the call
 * (f16 as a `Float32Array` where JS has no `Float16Array`). A `DeviceTexture` arrives as a typed array of its channels,
 * in rows with no padding, which also has its `width`, `height`, `depth` and `format`. Plain values arrive as given.
 * `kernel` is `{ constants }`: each override by name, with its given value or else its default.
 */
// eslint-disable-next-line @typescript-eslint/no-explicit-any -- Each kernel has its own arguments and overrides.
export type StandIn = (args: any, workgroups: [number, number, number], kernel?: any) => void;

export interface RuntimeOptions {
  /**
   * "dry" needs no GPU and no browser. It checks launches against a module's declarations (not its function bodies),
   * accounts for memory, and carries out writes, fills and copies, but no kernel executes. `cpu()` from
   * "sluice-gpu/cpu" needs neither, and executes kernels.
   */
  backend?: Backends[keyof Backends];
  /** Use the app's device. Sluice never destroys it, and its error handlers keep working. */
  device?: WebGpuDevice;
  /** For hosts with no `navigator.gpu`, such as Node with the `webgpu` package. */
  gpu?: WebGpu;
  /** Default "high-performance". The adapter's full limits and compute features are requested. */
  powerPreference?: "high-performance" | "low-power";
  /** Accept a compatibility-mode adapter where there is no other. Without this, "unavailable" names the option. */
  compatibility?: boolean;
  /**
   * Act as a weaker device, or with no GPU as any device: WebGPU's default limits and no optional features, the same
   * in compatibility mode, or fields of a saved `properties.toJSON()`. Dry mode defaults to "webgpu-default".
   */
  profile?: "webgpu-default" | "webgpu-compatibility" | Partial<StaticProperties>;
  /**
   * A ceiling on the GPU memory behind buffers, padding included. The call that first needs more throws
   * "out-of-memory". Parameter and staging memory is never refused, so a full runtime can be read.
   */
  memoryLimit?: number;
  /** Recorded work is submitted at the first threshold reached, before a read, and otherwise in a later task. */
  flush?: { launches?: number; lockedBuffers?: number; lockedBytes?: number };
  /**
   * "low": while a read or `sync` waits, the runtime keeps asking the browser whether the work has ended. That gains up
   * to 2.5 ms a wait in Chromium, and costs CPU time. Other tasks and rendering still run, and a long wait stops asking.
   */
  latency?: "default" | "low";
  /** New `empty` buffers hold 0xFF bytes (NaN as floats), so stale pooled data cannot pass a test. */
  poison?: boolean;
  /** Default true: tuning winners persist in IndexedDB where it exists. */
  persistTuning?: boolean;
  /** An `exportTuning()` to start from. Entries for other devices, and damaged ones, are ignored. */
  initialTuning?: string;
  /** Dry mode: JS functions by kernel label. Not called while an input is unexecuted, in a rehearsal, or in tuning. */
  standIns?: Record<string, StandIn>;
  /** Dry mode: "cpu" computes the plain forms of `gemm`, `reduce`, `scan` and `sort` on the host. Default "skip". */
  builtins?: "skip" | "cpu";
  /** Dry mode: what a read gives where a kernel would have written. Default "reject", with "not-executed". */
  unexecuted?: "reject" | "zeros";
  /** Where to get the wasm, for apps that host it themselves. Only the first runtime that loads it looks here. */
  wasm?: string | URL | ArrayBuffer | ArrayBufferView | WasmModule;
}

export interface RuntimeStats {
  /** Owning handles. */
  handles: number;
  /** Handles that the garbage collector had to dispose. A leak check looks at this too. */
  collected: number;
  /** Requested bytes of all owned allocations, with GPU memory behind them yet or not. */
  bytesInUse: number;
  /** Every GPU byte held: behind buffers, padding, pooled, parameters and staging. */
  bytesReserved: number;
  peakBytesReserved: number;
  /** GPU buffers behind allocations, past or present, that recorded and unsubmitted work refers to. */
  lockedBuffers: number;
  lockedBytes: number;
  /** Recorded, and not yet submitted. */
  pendingLaunches: number;
  /** Submits that the GPU has not been seen to finish, and the bytes uploaded for them. */
  submitsInFlight: number;
  bytesInFlight: number;
  /** This and the four below are totals so far. The counts for a given program may change between releases. */
  launches: number;
  submits: number;
  buffersCreated: number;
  pipelinesCompiled: number;
  /** Always 0 in dry mode. */
  bindGroupsCreated: number;
  /** Temporary copies made so far for views that WebGPU could not bind in place. */
  viewCopies: number;
  /** Submits by cause. */
  flushes: { launches: number; lockedBuffers: number; lockedBytes: number; [cause: string]: number };
}

export interface LoadOptions {
  /**
   * In elements. Without it the buffer is as long as the data: Content-Length is only a hint, since it may count
   * compressed bytes.
   */
  length?: number;
  /** An abort rejects with "not-executed", and the signal's reason as the `cause`. */
  signal?: AbortSignal;
  /** The bytes that have arrived. `total` is 0 while it is unknown, and equals `bytes` in the last call. */
  onProgress?(bytes: number, total: number): void;
}

export interface TextureOptions {
  /** One or two sizes make a 2D texture. A third is the depth of a "3d" one, or else a count of layers. */
  size: readonly [number, number?, number?];
  /** Any uncompressed colour format that the device has. */
  format: TextureFormat;
  /** Default "2d". */
  dimension?: "2d" | "3d";
  label?: string;
}

/** For a texture, `dtype` is that of its channels. */
export interface LiveBuffer {
  label: string;
  dtype: DType;
  byteLength: number;
}

/** A GPU buffer that is behind an allocation, or was and now lies in the pool. */
export interface PoolBuffer {
  /** Never reused. */
  id: number;
  byteLength: number;
  isInUse: boolean;
  isLocked: boolean;
}

export interface DeviceLoss {
  /**
   * WebGPU's reason, or "disposed", or "replaced" after `recover` on a device that still worked, or "failed" after an
   * exception that the runtime could not go on from.
   */
  reason: string;
  message: string;
}

export type Float = "f32" | "f16";
export type Word = "f32" | "i32" | "u32";

/** A launch's `reads` and `writes` hold each buffer's label, or its argument's name if it has none. */
export type TraceEntry =
  | {
      kind: "launch";
      label: string;
      workgroups: [number, number, number] | "indirect";
      reads: string[];
      writes: string[];
      gpuMs?: number;
    }
  | { kind: "write" | "fill" | "copy" | "read"; bytes: number }
  | { kind: "submit"; cause: string };

export interface Trace<R> {
  result: Awaited<R>;
  entries: TraceEntry[];
  /** Trace Event JSON, for Perfetto or the browser's performance panel. */
  chromeTrace(): string;
}
