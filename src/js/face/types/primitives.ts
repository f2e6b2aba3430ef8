import type { DeviceBuffer } from "../buffers/buffer.js";
import type { DType } from "../values/arrays.js";
import type { Word } from "./api.js";
import type { Count, KernelArgs } from "./kernels.js";

/** The dtype that an element has in a snippet, and that `reduce` gives. */
export type Widened<T extends DType> = T extends "f32" | "f16" ? "f32" : T extends "i32" | "i16" | "i8" ? "i32" : "u32";

export interface BuiltinOptions {
  /** Names the call's launches in traces and errors. Default: the built-in's name. */
  label?: string;
}

/**
 * What goes with a piece of WGSL that a built-in runs. An argument is a `DeviceBuffer`, which stands for its element at
 * `i`; `{ array: buffer }` or `{ atomic: buffer }`, to index freely; a boolean; a number or two to four of them, which
 * are f32; or those as `{ u32: … }` or `{ i32: … }`.
 */
export interface SnippetOptions extends BuiltinOptions {
  args?: KernelArgs;
  /** WGSL functions, constants and structs that the snippet may use. */
  prelude?: string;
}

export interface ElementwiseOptions extends Omit<SnippetOptions, "args"> {
  /** For calls in which no buffer is taken element by element. */
  length?: number;
  /** Only this many leading elements take part. The rest stay as they are. */
  count?: Count;
}

export interface ReduceOptions<T extends Word = Word> extends SnippetOptions {
  /** The elements that give one result. Default: all. */
  segment?: number;
  /** `x` is [outer, segment, inner], and the result [outer, inner]. */
  inner?: number;
  /** A WGSL expression of `x`, `i` and `args`, reduced in place of `x`, and of x's widened type: "x * y". */
  map?: string;
  out?: DeviceBuffer<T>;
  /** Only this many leading elements take part. 0 gives the operation's identity, and 0xffffffff as an index. */
  count?: Count;
}

export interface ScanOptions<T extends Word = Word> extends BuiltinOptions {
  exclusive?: boolean;
  /** It may be `x`. */
  out?: DeviceBuffer<T>;
  /** Default "sum". */
  op?: "sum" | "min" | "max";
  /** Each run of this length is scanned apart. */
  segment?: number;
  /** Only this many leading elements take part. */
  count?: Count;
}

export interface SortOptions extends BuiltinOptions {
  descending?: boolean;
  /** Each run of this length is sorted apart. */
  segment?: number;
  /** Sorts u32 keys by this many low bits alone. */
  bits?: number;
  /** Only this many leading elements take part. */
  count?: Count;
}

export interface TopKOptions extends BuiltinOptions {
  /** Each run of this length gives its own k. */
  segment?: number;
  smallest?: boolean;
}

export interface CompactOptions extends SnippetOptions {
  /** Also gives the place in `x` of each element that is kept. */
  indices?: boolean;
  /** Only this many leading elements take part. */
  count?: Count;
}

export interface HistogramOptions extends BuiltinOptions {
  bins: number;
  /** Equal bins lie between two numbers, the last with its right edge. Without it, an integer is its own bin. */
  range?: readonly number[];
  /** Only this many leading elements take part. */
  count?: Count;
}

export interface RandomOptions extends BuiltinOptions {
  /** An integer from 0 to 2⁵³ − 1. */
  seed: number;
  /** The place of the first element in the seed's stream. */
  offset?: number;
}

export interface TransposeOptions extends BuiltinOptions {
  rows: number;
  columns: number;
}

export interface FftOptions extends BuiltinOptions {
  /** That of the signal, in one to three dimensions. */
  shape: number | readonly number[];
  inverse?: boolean;
  /** The signal is real, and the spectrum has `n / 2 + 1` numbers along the last dimension, rounded down. */
  real?: boolean;
  out?: DeviceBuffer<"f32">;
}
