/// <reference lib="esnext.float16" preserve="true" />
import { IS_NODE } from "../environment.js";
import { SluiceError, className, messageOf, mismatch } from "../errors.js";
import type { Session } from "../wasm/session.js";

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
export type HostArray<T extends DType> = TypedArrayOf[T] | (T extends "u8" ? Uint8ClampedArray : never);
/** The dtype that a typed array holds. */
export type DTypeOf<A> = { [T in DType]: A extends HostArray<T> ? T : never }[DType];

/** @internal A dtype's place here is its code in the wasm. */
export const DTYPES: readonly DType[] = ["f32", "f16", "i32", "u32", "i16", "u16", "i8", "u8"];
const F16 = DTYPES.indexOf("f16");
/** @internal */
export const U8: number = DTYPES.indexOf("u8");
/** @internal */
export const ELEMENT_BYTES: readonly number[] = [4, 2, 4, 4, 2, 2, 1, 1];
const CLASSES: readonly string[] = ["Float32", "Float16", "Int32", "Uint32", "Int16", "Uint16", "Int8", "Uint8"].map(
  (name) => `${name}Array`,
);
const DTYPE_OF_CLASS = new Map<unknown, number>(CLASSES.map((name, code) => [name, code])).set("Uint8ClampedArray", U8);

/** @internal Bytes that stay in JS memory, and their dtype's code. */
export interface Bulk {
  dtype: number;
  bytes: Uint8Array;
}

/** @internal */
export function dtypeCode(dtype: unknown): number {
  const code = DTYPES.indexOf(dtype as DType);
  if (code < 0) throw mismatch("dtype", `one of ${DTYPES.join(", ")}`, dtype);
  return code;
}

/** @internal A polyfill's `Float16Array` is no true view, but has the bytes of one. */
export function isView(value: unknown): value is ArrayBufferView {
  if (ArrayBuffer.isView(value)) return true;
  return className(value) === "Float16Array" && className((value as Float16Array).buffer).endsWith("ArrayBuffer");
}

/** @internal A typed array's dtype code, or else -1. It goes by class name, so arrays from another realm count too. */
export function dtypeOfArray(value: unknown): number {
  return isView(value) ? (DTYPE_OF_CLASS.get((value as Uint8Array)[Symbol.toStringTag]) ?? -1) : -1;
}

/** @internal */
export function bytesOf(what: string, source: unknown): Uint8Array {
  if (!isView(source) && !className(source).endsWith("ArrayBuffer"))
    throw mismatch(what, "an ArrayBuffer or a view of one", source);
  try {
    return isView(source)
      ? new Uint8Array(source.buffer, source.byteOffset, source.byteLength)
      : new Uint8Array(source as ArrayBuffer);
  } catch {
    throw new SluiceError("invalid-argument", `${what}: the array is detached`);
  }
}

/**
 * @internal WebGPU takes no data from a buffer that can change its size, and Node's `webgpu` package crashes the
 * process on shared memory. Those are copied.
 */
export function uploadable(bytes: Uint8Array): Uint8Array {
  const { resizable, growable } = bytes.buffer as { resizable?: boolean; growable?: boolean };
  return resizable || growable || (IS_NODE && className(bytes.buffer) === "SharedArrayBuffer") ? bytes.slice() : bytes;
}

/** @internal */
export function newArray(dtype: number, source: number | ArrayBufferLike | readonly number[]): HostArray<DType> {
  const constructor = (globalThis as Record<string, unknown>)[CLASSES[dtype]] as new (
    source: unknown,
  ) => HostArray<DType>;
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
export function toBulk(session: Session, data: unknown, dtype: number): Bulk {
  const own = dtypeOfArray(data);
  if (own >= 0) return { dtype: own, bytes: uploadable(bytesOf("data", data)) };
  if (!Array.isArray(data))
    throw mismatch("data", `an array of numbers, or a typed array of ${DTYPES.join(", ")}`, data);
  for (let index = 0; index < data.length; index++) {
    if (typeof data[index] !== "number") throw mismatch(`data[${index}]`, "a number", data[index]);
  }
  const needsHelp = dtype === F16 && !("Float16Array" in globalThis);
  return { dtype, bytes: needsHelp ? toHalves(session, data) : bytesOf("data", newArray(dtype, data)) };
}

/** Has the wasm convert numbers to f16. It does so in pieces, because wasm memory never shrinks. */
function toHalves(session: Session, numbers: readonly number[]): Uint8Array {
  const piece = 8192;
  const bytes = new Uint8Array(numbers.length * 2);
  for (let start = 0; start < numbers.length; start += piece) {
    const part = new Float64Array(numbers.slice(start, start + piece));
    bytes.set(
      session.call((core) => core.toHalves(part)),
      start * 2,
    );
  }
  return bytes;
}
