import type { DeviceBuffer } from "../buffers/buffer.js";
import type { Float } from "./api.js";
import type { SnippetOptions } from "./primitives.js";

/**
 * c = alpha · op(a) · op(b) + beta · c. Row-major; op(a) is m×k and op(b) is k×n. Sums are kept in f32. With beta 0,
 * `c` is not read. Leading dimensions and batch strides count elements, and a stride of 0 broadcasts.
 */
export interface GemmOptions<T extends Float> {
  /** Names the launches in traces and errors. Default "gemm". */
  label?: string;
  m: number;
  n: number;
  k: number;
  transposeA?: boolean;
  transposeB?: boolean;
  alpha?: number;
  beta?: number;
  lda?: number;
  ldb?: number;
  ldc?: number;
  batch?: number;
  strideA?: number;
  strideB?: number;
  strideC?: number;
  /** The result. Default: a new buffer of `dtype`. */
  c?: DeviceBuffer<T>;
  /** Default "f32". */
  dtype?: T;
}

/** What `a` and `b` may each hold. */
export type GemmInput = Float | "i16" | "i8" | "u8";

/** The sizes of a product, and how its matrices lie in their buffers. */
export interface GemmLayout extends Pick<
  GemmOptions<Float>,
  "label" | "m" | "n" | "k" | "transposeA" | "transposeB" | "lda" | "ldb" | "ldc"
> {
  /** A pair is [outer, inner], such as sentences and heads. Strides then come in pairs too. */
  batch?: number | readonly [number, number];
  strideA?: number | readonly [number, number];
  strideB?: number | readonly [number, number];
  strideC?: number | readonly [number, number];
}

/**
 * All that a product with a float result can take, which includes `GemmOptions`. Sums are kept in f32. Those of two
 * 8-bit inputs are kept exactly, as long as they cannot overflow i32.
 */
export interface FloatGemmOptions<T extends Float = Float>
  extends GemmLayout, SnippetOptions, Pick<GemmOptions<T>, "alpha" | "beta" | "c" | "dtype"> {
  /**
   * WGSL statements, run once on each f32 result `c`, after alpha and beta and before it is stored, with `row`, `column`,
   * `batch` (for a pair, outer · inner count + inner) and `args`: "c = max(c + bias[column], 0.0);" with
   * `{ bias: { array: bias } }`. A plain buffer among `args` is laid out as the result. All of them are only read.
   */
  epilogue?: string;
  /** `b` is u8, and holds n rows of k weights. Needs `transposeB`. */
  quantized?: QuantizedWeights;
}

/**
 * The layout of ONNX Runtime's MatMulNBits: blocks along k, with the last one padded, and the low nibble first.
 * A weight is (q − zero) · scale.
 */
export interface QuantizedWeights {
  bits: 4 | 8;
  /** A power of two from 16 up. */
  blockSize: number;
  /** One for each block. */
  scales: DeviceBuffer<Float>;
  /** One for each block, packed as the weights are, with each row padded to a byte. Default: 2^(bits − 1). */
  zeroPoints?: DeviceBuffer<"u8">;
}

/** The exact sums of two 8-bit inputs, which wrap in i32. */
export type IntegerGemmOptions = GemmLayout &
  ({ dtype: "i32"; c?: DeviceBuffer<"i32"> } | { dtype?: "i32"; c: DeviceBuffer<"i32"> });
