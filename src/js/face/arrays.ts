/// <reference lib="esnext.float16" preserve="true" />
import { Core } from "#wasm";
import { SluiceError, className, messageOf, mismatch } from "./errors.js";

/**
 * "f16" buffers and built-ins work on every device; only your own `enable f16;` needs `shader-f16`. Where JS has no
 * `Float16Array`, read one through `as("u16")`.
 */
export interface TypedArrayOf<B extends ArrayBufferLike = ArrayBufferLike> {
  f32: Float32Array<B>;
  f16: Float16Array<B>;
  i32: Int32Array<B>;
  u32: Uint32Array<B>;
  i16: Int16Array<B>;
  u16: Uint16Array<B>;
  i8: Int8Array<B>;
  u8: Uint8Array<B>;
}
export type DType = keyof TypedArrayOf;
/** The typed arrays that hold a dtype. */
export type Host<T extends DType> = TypedArrayOf[T] | (T extends "u8" ? Uint8ClampedArray : never);
/** The dtype that a typed array holds. */
export type DTypeOf<A> = { [T in DType]: A extends Host<T> ? T : never }[DType];

/** @internal A dtype's place here is its code in the wasm. */
export const DTYPES: readonly DType[] = ["f32", "f16", "i32", "u32", "i16", "u16", "i8", "u8"];
/** @internal */
export const ELEMENT_BYTES: readonly number[] = [4, 2, 4, 4, 2, 2, 1, 1];
const CLASSES: readonly string[] = ["Float32", "Float16", "Int32", "Uint32", "Int16", "Uint16", "Int8", "Uint8"].map(
  (name) => `${name}Array`,
);
const F16 = 1;

/** @internal Bytes that stay in JS memory, and their dtype's code. */
export class Bulk {
  constructor(
    readonly dtype: number,
    readonly bytes: Uint8Array,
  ) {}
}

/** @internal */
export function dtypeCode(dtype: unknown): number {
  const code = DTYPES.indexOf(dtype as DType);
  if (code < 0) throw mismatch("dtype", `one of ${DTYPES.join(", ")}`, dtype);
  return code;
}

/** @internal By class name, so that arrays from another realm count too. */
export function dtypeOfArray(value: unknown): number {
  return ArrayBuffer.isView(value) ? CLASSES.indexOf(className(value).replace("Clamped", "")) : -1;
}

/** @internal */
export function bytesOf(what: string, source: unknown): Uint8Array {
  const isView = ArrayBuffer.isView(source);
  if (!isView && !className(source).endsWith("ArrayBuffer"))
    throw mismatch(what, "an ArrayBuffer or a view of one", source);
  try {
    return isView
      ? new Uint8Array(source.buffer, source.byteOffset, source.byteLength)
      : new Uint8Array(source as ArrayBuffer);
  } catch {
    throw new SluiceError("invalid-argument", `${what}: the array is detached`);
  }
}

/** @internal WebGPU takes no data from a buffer that can change its size. */
export function uploadable(bytes: Uint8Array): Uint8Array {
  const { resizable, growable } = bytes.buffer as { resizable?: boolean; growable?: boolean };
  return resizable || growable ? bytes.slice() : bytes;
}

/** @internal */
export function newArray(dtype: number, source: number | ArrayBufferLike | readonly number[]): Host<DType> {
  const constructor = (globalThis as Record<string, unknown>)[CLASSES[dtype]] as new (source: unknown) => Host<DType>;
  if (!constructor) {
    throw new SluiceError("unsupported", 'this JS engine has no Float16Array; read the bits through `as("u16")`');
  }
  try {
    return new constructor(source);
  } catch (error) {
    throw new SluiceError("out-of-memory", `the host has no room for the array: ${messageOf(error)}`);
  }
}

/** @internal A typed array as it is, or a plain array converted to `dtype`. */
export function toBulk(data: unknown, dtype: number): Bulk {
  const own = dtypeOfArray(data);
  if (own >= 0) return new Bulk(own, uploadable(bytesOf("data", data)));
  if (!Array.isArray(data))
    throw mismatch("data", `an array of numbers, or a typed array of ${DTYPES.join(", ")}`, data);
  for (let index = 0; index < data.length; index++) {
    if (typeof data[index] !== "number") throw mismatch(`data[${index}]`, "a number", data[index]);
  }
  const needsHelp = dtype === F16 && !("Float16Array" in globalThis);
  return new Bulk(dtype, needsHelp ? toHalves(data) : bytesOf("data", newArray(dtype, data)));
}

/** In pieces, because wasm memory never shrinks. */
function toHalves(numbers: readonly number[]): Uint8Array {
  const piece = 8192;
  const bytes = new Uint8Array(numbers.length * 2);
  for (let start = 0; start < numbers.length; start += piece) {
    bytes.set(Core.toHalves(new Float64Array(numbers.slice(start, start + piece))), start * 2);
  }
  return bytes;
}
