/// <reference lib="esnext.disposable" preserve="true" />
import { DTYPES, type DType, ELEMENT_BYTES, type HostArray, type TypedArrayOf } from "../values/arrays.js";
import { dtypeOfArray, newArray, toBulk } from "../values/arrays.js";
import { checkIsNumber } from "../values/checks.js";
import { supportUsing } from "../disposable.js";
import { SluiceError, mismatch, wrongThis } from "../errors.js";
import { Handle, type SliceTokens } from "./handle.js";
import type { DeviceTexture } from "./texture.js";
import type { Session } from "../wasm/session.js";
import type { Caller } from "../types/roles.js";
import type { WebGpuBuffer } from "../types/webgpu.js";

/** To a caller this is `New`. Inside a function that takes the method's place, it is also `Released`; see `roles.ts`. */
type Added<Role, New, Released> = New & (Role extends "implementer" ? Released : unknown);

/** @internal Wraps a handle that the wasm has just made. */
export let ownerOf: <T extends DType>(session: Session, ...slice: SliceTokens) => DeviceBuffer<T>;

function handleOf(self: unknown): Handle {
  const handle = typeof self === "object" && self ? Handle.ofBuffer(self) : undefined;
  if (!handle) throw wrongThis("DeviceBuffer", self);
  return handle;
}

/** A handle on GPU memory. Lengths and offsets count elements. */
export class DeviceBuffer<T extends DType = DType> implements Disposable {
  readonly #handle: Handle;

  static {
    supportUsing(this.prototype);
    Handle.ofBuffer = (value) => (#handle in value ? value.#handle : undefined);
    ownerOf = (session, id, dtype, offset, length) => {
      const handle = new Handle(session, id, dtype, offset, length);
      session.collector.watch(handle);
      return new DeviceBuffer(handle);
    };
  }

  private constructor(handle: Handle) {
    if (!(handle instanceof Handle)) {
      throw new SluiceError("invalid-argument", "a DeviceBuffer comes from a runtime's `from`, `zeros` or `empty`");
    }
    this.#handle = handle;
  }

  /** @internal It also keeps Vue from wrapping the buffer in a proxy. */
  get [Symbol.toStringTag](): string {
    return "DeviceBuffer";
  }

  get dtype(): T {
    return DTYPES[handleOf(this).dtype] as T;
  }

  get length(): number {
    return handleOf(this).length;
  }

  get byteLength(): number {
    return handleOf(this).length * ELEMENT_BYTES[handleOf(this).dtype];
  }

  /** Shown in errors, traces and `liveBuffers()`. A view has its owner's until it is given one. */
  get label(): string {
    return handleOf(this).label ?? handleOf(this).owner.label ?? "";
  }

  set label(label: string) {
    handleOf(this).setLabel(this, label);
  }

  /** No other handle owns the allocation. Recorded work keeps it from reuse, but leaves this true. */
  get isUnique(): boolean {
    return handleOf(this).owners() === 1;
  }

  get isDisposed(): boolean {
    return !handleOf(this).owners();
  }

  /** A second owner of the same memory (and range, for a view), to be disposed too. */
  clone(): DeviceBuffer<T> {
    const { session } = handleOf(this);
    const clone = ownerOf<T>(session, ...session.callForBuffers((core, at) => core.cloneHandle(at), [this])[0]);
    clone.#handle.label = this.label;
    return clone;
  }

  /**
   * A range that borrows: it needs no disposing, and ends with its owner. It starts on a multiple of 4 bytes, and
   * binds at any such offset. Bindings round up to 4 bytes, and `arrayLength` counts that padding.
   */
  view(start: number, length?: number): DeviceBuffer<T> {
    const handle = handleOf(this);
    const { session, id, dtype, offset, length: whole } = handle;
    checkIsNumber("start", start);
    checkIsNumber("length", length ?? 0);
    handle.checkNotStale();
    const viewLength = session.call((core) => core.view(id, dtype, offset, whole, start, length));
    const viewOffset = offset + start * ELEMENT_BYTES[dtype];
    return new DeviceBuffer(new Handle(session, id, dtype, viewOffset, viewLength, handle.owner));
  }

  /** The same bytes as another dtype. It borrows, as a view does. */
  as<U extends DType>(dtype: U): DeviceBuffer<U> {
    const { session, owner } = handleOf(this);
    const [slice] = session.callForBuffers((core, at) => core.cast(at), [this, dtype]);
    return new DeviceBuffer(new Handle(session, ...slice, owner));
  }

  /**
   * `write`, `fill` and `copyFrom` take effect in call order with launches. `offset` is into this buffer, and the whole
   * source must fit. Only plain arrays are converted. None of them may split a 4-byte word shared with other data.
   */
  write(data: HostArray<T> | readonly number[], offset?: number): void {
    const { session, dtype } = handleOf(this);
    const bulk = toBulk(session, data, dtype);
    session.call((core, at) => core.write(at, bulk.dtype, bulk.bytes), [this, offset]);
  }

  fill(value: number): void {
    handleOf(this).session.call((core, at) => core.fill(at), [this, value]);
  }

  /**
   * The source may overlap this buffer. A `GPUBuffer` needs the usage `COPY_SRC`, and is copied at once. A texture
   * gives its texels' bytes, in rows with no padding, whatever this buffer's dtype.
   */
  copyFrom<Role extends "implementer" = Caller>(
    source: DeviceBuffer<T> | Added<Role, DeviceTexture, DeviceBuffer<T>> | WebGpuBuffer,
    offset?: number,
  ): void {
    handleOf(this).session.call((core, at) => core.copyFrom(at), [this, offset, source]);
  }

  /**
   * The contents as of this call, whatever is written or disposed later. Rejects with the cause if work that the
   * allocation depends on failed; writing or filling all of it clears that.
   */
  read(): Promise<TypedArrayOf<ArrayBuffer>[T]>;
  /** Reads into an array of this buffer's dtype and length. For large data this is several times faster. */
  read<A extends HostArray<T>>(into: A): Promise<A>;
  read(into?: HostArray<T>): Promise<unknown> {
    const handle = Handle.ofBuffer(Object(this));
    if (!handle) return Promise.reject(wrongThis("DeviceBuffer", this));
    return handle.read(this, () => {
      const array = into ?? newArray(handle.dtype, handle.length);
      if (dtypeOfArray(array) < 0) throw mismatch("into", `a typed array of ${this.dtype}`, array);
      return [array, dtypeOfArray(array)];
    });
  }

  /**
   * For the app's own passes (storage, vertex, index, indirect, uniform, copy). Submits recorded work; before each
   * later submit of your own, call `flush()`. The `GPUBuffer` stays the same until the allocation's last handle is
   * disposed; then it is destroyed, never pooled or collected.
   */
  expose(): { buffer: WebGpuBuffer; offset: number; size: number } {
    return handleOf(this).expose(this);
  }

  /** Takes the handle out of every `scope` under way. */
  keep(): this {
    handleOf(this).keep();
    return this;
  }

  /** Never throws: safe twice, with work recorded, during a read, and after the device or runtime is gone. */
  dispose(): void {
    handleOf(this).dispose();
  }

  declare [Symbol.dispose]: () => void;
}
