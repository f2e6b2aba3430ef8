/// <reference lib="esnext.disposable" preserve="true" />
import { Bulk, DTYPES, type DType, ELEMENT_BYTES, type Host, type TypedArrayOf } from "./arrays.js";
import { bytesOf, dtypeOfArray, newArray, toBulk } from "./arrays.js";
import { supportUsing } from "./disposable.js";
import { SluiceError, mismatch } from "./errors.js";
import { Handle, type SliceTokens } from "./handle.js";
import type { Session } from "./session.js";
import type { WebGpuBuffer } from "./webgpu-types.js";

/** @internal Wraps a handle that the wasm has just made. */
export let ownerOf: <T extends DType>(session: Session, ...slice: SliceTokens) => DeviceBuffer<T>;

/** A handle on GPU memory. Lengths and offsets count elements. */
export class DeviceBuffer<T extends DType = DType> implements Disposable {
  readonly #handle: Handle;

  static {
    supportUsing(this.prototype);
    Handle.of = (value) => (#handle in value ? value.#handle : undefined);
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
    return DTYPES[this.#handle.dtype] as T;
  }

  get length(): number {
    return this.#handle.length;
  }

  get byteLength(): number {
    return this.#handle.length * ELEMENT_BYTES[this.#handle.dtype];
  }

  /** Shown in errors, traces and `liveBuffers()`. A view has its owner's until it is given one. */
  get label(): string {
    return this.#handle.label ?? this.#handle.owner.label ?? "";
  }

  set label(label: string) {
    const handle = this.#handle;
    const { owner } = handle;
    if (typeof label !== "string") throw mismatch("label", "a string", label);
    // The wasm knows a view by its range, so it would take this one for its owner.
    const isWhole = handle !== owner && handle.dtype === owner.dtype && handle.length === owner.length;
    if (!isWhole) handle.session.callIfOpen("setLabel", [this, label]);
    handle.label = label;
  }

  /** No other handle owns the allocation. Recorded work keeps it from reuse, but leaves this true. */
  get isUnique(): boolean {
    return this.#handle.session.coreIfOpen?.owners(this.#handle.id) === 1;
  }

  get isDisposed(): boolean {
    return !this.#handle.session.coreIfOpen?.owners(this.#handle.id);
  }

  /** A second owner of the same memory (and range, for a view), to be disposed too. */
  clone(): DeviceBuffer<T> {
    const { session } = this.#handle;
    const clone = ownerOf<T>(session, ...session.call<SliceTokens>("clone", [this]));
    clone.#handle.label = this.label;
    return clone;
  }

  /**
   * A range that borrows: it needs no disposing, and ends with its owner. It starts on a multiple of 4 bytes, and
   * binds at any such offset. Bindings round up to 4 bytes, and `arrayLength` counts that padding.
   */
  view(start: number, length?: number): DeviceBuffer<T> {
    return this.#borrow(this.#handle.session.call("view", [this, start, length]));
  }

  /** The same bytes as another dtype. It borrows, as a view does. */
  as<U extends DType>(dtype: U): DeviceBuffer<U> {
    return this.#borrow(this.#handle.session.call("cast", [this, dtype]));
  }

  #borrow<U extends DType>(slice: SliceTokens): DeviceBuffer<U> {
    return new DeviceBuffer(new Handle(this.#handle.session, ...slice, this.#handle.owner));
  }

  /**
   * `write`, `fill` and `copyFrom` take effect in call order with launches. `offset` is into this buffer, and the whole
   * source must fit. Only plain arrays are converted. None of them may split a 4-byte word shared with other data.
   */
  write(data: Host<T> | readonly number[], offset?: number): void {
    const { session, dtype } = this.#handle;
    session.call("write", [this, toBulk(data, dtype), offset]);
  }

  fill(value: number): void {
    this.#handle.session.call("fill", [this, value]);
  }

  /** The source may overlap this buffer. A `GPUBuffer` needs the usage `COPY_SRC`, and is copied at once. */
  copyFrom(source: DeviceBuffer<T> | WebGpuBuffer, offset?: number): void {
    this.#handle.session.call("copyFrom", [this, source, offset]);
  }

  /**
   * The contents as of this call, whatever is written or disposed later. Rejects with the cause if work that the
   * allocation depends on failed; writing or filling all of it clears that.
   */
  read(): Promise<TypedArrayOf<ArrayBuffer>[T]>;
  /** Reads into an array of this buffer's dtype and length. For large data this is several times faster. */
  read<A extends Host<T>>(into: A): Promise<A>;
  read(into?: Host<T>): Promise<unknown> {
    const { session, dtype, length } = this.#handle;
    const read = session.wait(async () => {
      session.core.checkAlive();
      const array = into ?? newArray(dtype, length);
      if (dtypeOfArray(array) < 0) throw mismatch("into", `a typed array of ${this.dtype}`, array);
      await session.start("read", [this, new Bulk(dtypeOfArray(array), bytesOf("into", array))]);
      return array;
    });
    // Rehearsed code is not written to expect this rejection.
    if (session.rehearsals > 0) read.catch(() => {});
    return read;
  }

  /**
   * For the app's own passes (storage, vertex, index, indirect, uniform, copy). Submits recorded work; before each
   * later submit of your own, call `flush()`. The `GPUBuffer` stays the same until the allocation's last handle is
   * disposed; then it is destroyed, never pooled or collected.
   */
  expose(): { buffer: WebGpuBuffer; offset: number; size: number } {
    return this.#handle.session.call("expose", [this]);
  }

  /** Takes the handle out of every `scope` under way. */
  keep(): this {
    this.#handle.session.coreIfOpen?.keep(this.#handle.id);
    return this;
  }

  /** Never throws: safe twice, with work recorded, during a read, and after the device or runtime is gone. */
  dispose(): void {
    const handle = this.#handle;
    if (handle.owner === handle) handle.isGone = handle.session.coreIfOpen?.disposeHandle(handle.id) ?? true;
  }

  declare [Symbol.dispose]: () => void;
}
