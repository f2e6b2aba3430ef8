/// <reference lib="esnext.disposable" preserve="true" />
import type { DType, DTypeOf, HostArray } from "../values/arrays.js";
import type { DeviceBuffer } from "../buffers/buffer.js";
import type { DeviceTexture } from "../buffers/texture.js";
import type { DeviceProperties } from "../runtime/properties.js";
import type { Rehearsal, Tunable, TunableSpec, TuneOptions } from "./tuning.js";
import type { DeviceLoss, Float, LiveBuffer, LoadOptions, PoolBuffer, RuntimeStats } from "./api.js";
import type { TextureOptions, Trace, Word } from "./api.js";
import type { Count, Kernel, KernelArgs, KernelModule, KernelOptions } from "./kernels.js";
import type { CompactOptions, ElementwiseOptions, FftOptions, HistogramOptions, RandomOptions } from "./primitives.js";
import type { ReduceOptions, ScanOptions, SortOptions, TopKOptions, TransposeOptions, Widened } from "./primitives.js";
import type { FloatGemmOptions, GemmInput, GemmOptions, IntegerGemmOptions } from "./gemm.js";
import type { Graph } from "./graph.js";
import type { Caller } from "./roles.js";
import type { EntryPointOf, KernelOf, KernelOptionsOf, ModuleOf } from "./typed-kernels.js";
import type { Wgsl } from "./wgsl.js";
import type { ByteSource, WebGpuBuffer, WebGpuDevice, WebGpuTexture } from "./webgpu.js";

// These are not exported, so that the compiler can write them out in an app's own declarations.

/** To a caller this is `New`. Inside a function that takes the method's place, it is also `Released`; see `roles.ts`. */
type Added<Role, New, Released> = New & (Role extends "implementer" ? Released : unknown);
/**
 * To a caller this is `Type`. The compiler sets `T` to `any` when it compares a function with overloads, so a function
 * that was written for float products alone still fits.
 */
// eslint-disable-next-line @typescript-eslint/no-explicit-any
type Unchecked<T, Type> = T extends Float ? Type : any;
/** Any string but an imported file, so that a mistake with one of those cannot pass as loosely typed. */
type PlainText = string & { readonly "~wgsl"?: { entryPoints?: never } };
/** Every string fits this. Without it, the compiler would prefer the later overloads to the one with `PlainText`. */
type MaybeFile = { readonly "~wgsl"?: object };
/** The first case keeps text of the type `any` loose. */
type ModuleFor<Source> = unknown extends Source ? KernelModule : Source extends Wgsl ? ModuleOf<Source> : KernelModule;
type KernelFor<Args extends object, Source, Name> = unknown extends Source
  ? Kernel<Args>
  : Source extends Wgsl
    ? KernelOf<Source, Name & EntryPointOf<Source>>
    : Kernel<Args>;

/** Only what waits for the GPU is async, and reports its errors by rejecting. Everything else returns at once. */
export interface Runtime extends Disposable {
  readonly properties: DeviceProperties;
  /** Null in dry mode and on the CPU backend. */
  readonly device: WebGpuDevice | null;
  readonly isDisposed: boolean;

  /** Uploads a typed array. The data is copied at the call. */
  from<A extends HostArray<DType>>(data: A): DeviceBuffer<DTypeOf<A>>;
  /** Uploads numbers as f32. */
  from(data: readonly number[]): DeviceBuffer<"f32">;
  /** Converts numbers as the dtype's typed array would. */
  from<T extends DType>(data: readonly number[], dtype: T): DeviceBuffer<T>;
  /** Uploads bytes as they are. */
  fromBytes<T extends DType>(bytes: ArrayBufferLike | ArrayBufferView, dtype: T): DeviceBuffer<T>;
  /**
   * Uploads bytes in pieces as they arrive, without holding the whole on the host or blocking the page. An array must
   * stay unchanged until this settles. Too few or too many bytes ("invalid-argument"), a failed response or an abort
   * rejects, cancels the source, and leaves nothing allocated. The buffer belongs to no scope.
   */
  load<T extends DType>(
    source: ArrayBufferLike | ArrayBufferView | ByteSource,
    dtype: T,
    options?: LoadOptions,
  ): Promise<DeviceBuffer<T>>;
  /** Takes no GPU memory until work refers to it. */
  zeros<T extends DType>(dtype: T, length: number): DeviceBuffer<T>;
  /** As `zeros`, with unspecified contents. */
  empty<T extends DType>(dtype: T, length: number): DeviceBuffer<T>;
  /** Zeroed. Pooled, taken late, scoped, counted and limited as buffers are. Works in dry mode. */
  texture(options: TextureOptions): DeviceTexture;
  /**
   * A handle on the app's own buffer, with no copy. Work on it is batched, so call `flush()` before you touch the
   * object. Disposing the handle leaves the object alone. A missing usage throws at the call that needs it. All wraps
   * of one object, or of an exposed one, share an allocation, so aliasing is seen.
   */
  wrap<T extends DType>(buffer: WebGpuBuffer, dtype: T): DeviceBuffer<T>;
  /** The same for a texture. Work on it is submitted by the next microtask, because a canvas's texture expires. */
  wrap(texture: WebGpuTexture): DeviceTexture;
  /**
   * Disposes the handles made while `body` ran, also when it throws. Those in its result (itself, or inside arrays and
   * plain objects; for a view, its owner) pass to the enclosing scope. An `async` function is refused.
   */
  scope<R>(body: () => R): R;
  stats(): RuntimeStats;
  /** The owning handles, for finding a leak. */
  liveBuffers(): LiveBuffer[];
  /** The GPU buffers behind allocations and in the pool, oldest first. */
  poolBuffers(): PoolBuffer[];
  /** Submits recorded work and gives every idle pooled buffer back to the browser. */
  trim(): void;

  // An app may assign a function of its own to these two, such as a spy. Its parameters get types only because the
  // overloads have the same type parameters, also where they do not use them.

  /** The text may be as an editor saved it, with a byte-order mark or CRLF. */
  module<_Source extends string & MaybeFile>(wgsl: PlainText): KernelModule;
  /** An imported `.wgsl` file brings its own types. */
  module<Source extends string & MaybeFile>(wgsl: Source & MaybeFile): ModuleFor<Source>;
  /**
   * `module(wgsl).kernel(entryPoint, options)`. Cheap enough to call for every launch. `Args` is what `launch` takes,
   * and only the launch compares that with the text.
   */
  kernel<
    Args extends object = KernelArgs,
    Source extends string & MaybeFile = string,
    _Name extends EntryPointOf<Source> = EntryPointOf<Source>,
  >(
    wgsl: PlainText,
    options?: KernelOptions & { entryPoint?: string },
  ): Kernel<Args>;
  /** An imported `.wgsl` file brings its own types. */
  kernel<
    Args extends object = KernelArgs,
    Source extends string & MaybeFile = string,
    Name extends EntryPointOf<Source> = EntryPointOf<Source>,
  >(
    wgsl: Source & MaybeFile,
    options?: undefined,
  ): object extends KernelOptionsOf<Source>
    ? KernelFor<Args, Source, Name>
    : "this file needs the option `entryPoint` or `constants`";
  /** Its `entryPoint` and `constants` are checked too. */
  kernel<
    Args extends object = KernelArgs,
    Source extends string & MaybeFile = string,
    Name extends EntryPointOf<Source> = EntryPointOf<Source>,
  >(
    wgsl: Source & MaybeFile,
    options?: KernelOptionsOf<Source, Name>,
  ): KernelFor<Args, Source, Name>;
  /** Submits recorded work now. */
  flush(): void;
  /** Waits for all work. Rejects with the first failure that nothing has reported yet. */
  sync(): Promise<void>;
  /**
   * Back-pressure. Submits, and resolves once the work from before the previous `throttle()` has ended; the first call
   * resolves at once. It rejects only for a lost device or a disposed runtime.
   */
  throttle(): Promise<void>;
  /**
   * Calls the synchronous `body` once, with nothing executed, and keeps its work to be launched many times. `body` must
   * not read, expose, or dispose a handle older than itself, nor take a raw `GPUTexture` or video frame.
   */
  capture<R>(body: () => R): Graph<R>;

  /**
   * WGSL statements, run once per index `i` (a u32), with each buffer's name standing for its element:
   * `elementwise("y = a * x + y;", { a: 2, x, y })`. Numbers are f32; write `{ u32: n }` or `{ i32: n }` for integers.
   * Buffers have one length. Names never assigned are read-only, and one buffer may have two names.
   */
  elementwise(statements: string, args: KernelArgs, options?: ElementwiseOptions): void;
  /** Matrix multiplication. Returns `options.c`, or a new buffer. */
  gemm<T extends Float = "f32", _Role extends "implementer" = Caller>(
    a: DeviceBuffer<Float>,
    b: DeviceBuffer<Float>,
    options: GemmOptions<T>,
  ): DeviceBuffer<NoInfer<T>>;
  /** Two 8-bit inputs can give their exact sums. */
  gemm<T extends Float = "f32", Role extends "implementer" = Caller>(
    a: Added<Role, Unchecked<T, DeviceBuffer<"i8" | "u8">>, DeviceBuffer<Float>>,
    b: Added<Role, Unchecked<T, DeviceBuffer<"i8" | "u8">>, DeviceBuffer<Float>>,
    options: Added<Role, Unchecked<T, IntegerGemmOptions>, GemmOptions<T>>,
  ): DeviceBuffer<"i32">;
  /** It also takes integers, quantized weights, an epilogue and two batch axes. */
  gemm<T extends Float = "f32", Role extends "implementer" = Caller>(
    a: Added<Role, DeviceBuffer<GemmInput>, DeviceBuffer<Float>>,
    b: Added<Role, DeviceBuffer<GemmInput>, DeviceBuffer<Float>>,
    options: Added<Role, FloatGemmOptions<T>, GemmOptions<T>>,
  ): DeviceBuffer<NoInfer<T>>;
  /** One result per `segment` elements (default: all). A NaN wins min and max. Empty input sums to 0, or throws. */
  reduce<T extends Word>(
    x: DeviceBuffer<T>,
    op: "sum" | "min" | "max",
    options?: ReduceOptions<NoInfer<T>>,
  ): DeviceBuffer<T>;
  /** f16 gives f32, and small integers give i32 or u32. */
  reduce<T extends DType>(
    x: DeviceBuffer<T>,
    op: "sum" | "min" | "max",
    options?: ReduceOptions<Widened<T>>,
  ): DeviceBuffer<Widened<T>>;
  /** For an operation that is known only as the program runs, and for "argmin" and "argmax" of any dtype. */
  reduce<O extends "sum" | "min" | "max" | "argmin" | "argmax">(
    x: DeviceBuffer,
    op: O,
    options?: ReduceOptions,
  ): DeviceBuffer<O extends `arg${string}` ? "u32" : Word>;
  /** The index within each segment. A NaN wins, and ties go to the lowest index. */
  reduce(x: DeviceBuffer<Word>, op: "argmin" | "argmax", options?: ReduceOptions<"u32">): DeviceBuffer<"u32">;
  /** Prefix sums, minima or maxima, inclusive by default. Integers wrap. */
  scan<T extends Word>(x: DeviceBuffer<T>, options?: ScanOptions<T>): DeviceBuffer<T>;
  /**
   * Stable and in place; `values` move with their keys. −0 precedes +0; NaNs tie and rank above infinity. `descending`
   * reverses the order of keys, and ties still keep their input order.
   */
  sort(keys: DeviceBuffer<Word>, options?: SortOptions & { values?: DeviceBuffer<Word> }): void;
  /** The order that `sort` would give, counted in the segment. `keys` is unchanged. */
  argsort(keys: DeviceBuffer<Word>, options?: SortOptions): DeviceBuffer<"u32">;
  /** Exactly the first k of a stable descending sort of each segment, or with `smallest` of an ascending one. */
  topK<T extends Word>(
    x: DeviceBuffer<T>,
    k: number,
    options?: TopKOptions,
  ): { values: DeviceBuffer<T>; indices: DeviceBuffer<"u32"> };
  /**
   * Keeps, in order, the elements for which `keep` holds: a WGSL expression of `x`, `i` and `args`. The results are as
   * long as `x`, and unspecified past `count`.
   */
  compact<T extends Word>(
    x: DeviceBuffer<T>,
    keep: string,
    options: CompactOptions & { indices: true },
  ): { values: DeviceBuffer<T>; count: Count; indices: DeviceBuffer<"u32"> };
  /** There are `indices` only if the option asks for them. */
  compact<T extends Word>(
    x: DeviceBuffer<T>,
    keep: string,
    options?: CompactOptions,
  ): { values: DeviceBuffer<T>; count: Count; indices?: DeviceBuffer<"u32"> };
  /** How many elements fall into each bin, as NumPy counts them. Other values, and NaN, are left out. */
  histogram(x: DeviceBuffer, options: HistogramOptions & { weights?: undefined }): DeviceBuffer<"u32">;
  /** With `weights`, which has one for each element, the bins hold their sums. */
  histogram<T extends Word>(
    x: DeviceBuffer,
    options: HistogramOptions & { weights?: DeviceBuffer<T> },
  ): DeviceBuffer<T>;
  /** Philox4x32-10. "uniform", the default, is in [0, 1). "normal" has mean 0 and variance 1. */
  random(length: number, options: RandomOptions & { distribution?: "uniform" | "normal" }): DeviceBuffer<"f32">;
  /** "bits" and "uniform" are the same on every device and in every release. */
  random(length: number, options: RandomOptions & { distribution: "bits" }): DeviceBuffer<"u32">;
  /** For a distribution that is known only as the program runs. */
  random(
    length: number,
    options: RandomOptions & { distribution?: "uniform" | "normal" | "bits" },
  ): DeviceBuffer<"f32" | "u32">;
  /** Each rows × columns matrix in `x`. */
  transpose<T extends DType>(x: DeviceBuffer<T>, options: TransposeOptions): DeviceBuffer<T>;
  /**
   * NumPy's fftn and ifftn, or with `real` its rfftn and irfftn, with their signs and scaling, over each block of `shape`
   * in `x`. Complex numbers are pairs of f32.
   */
  fft(x: DeviceBuffer<"f32">, options: FftOptions): DeviceBuffer<"f32">;

  /** Work with several configurations, of which the fastest right one is found by measuring. */
  tunable<A, C, R = void>(spec: TunableSpec<A, C, R>): Tunable<A, C, R>;
  /** The winners known on this device, as JSON for `initialTuning`. */
  exportTuning(): string;
  /**
   * Calls the synchronous `body` with no kernel executed and no buffer changed, then compiles every kernel that it met
   * and, with `tune`, tunes every tunable and built-in. Handles made inside are disposed, and older ones disposed
   * inside come back. JS side effects stay. A read inside rejects with "not-executed".
   */
  rehearse(body: () => unknown, options?: { tune?: boolean | TuneOptions }): Promise<Rehearsal>;
  /** Runs `body` for real and lists its commands, with GPU times where the device has timestamps. */
  trace<R>(body: () => R): Promise<Trace<R>>;

  /** Resolves when the current device is lost. Work under way then rejects and new work throws, with "device-lost". */
  readonly lost: Promise<DeviceLoss>;
  /**
   * Moves to a new device (the app's own must be given again), and replaces `properties`, `device` and `lost`. Kernels
   * and tunables keep working; old buffers throw "device-lost". Concurrent calls share one attempt.
   */
  recover(options?: { device?: WebGpuDevice }): Promise<void>;
  /** Frees everything. Reads under way reject with "disposed". */
  dispose(): void;
}
