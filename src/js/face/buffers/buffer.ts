/// <reference lib="esnext.disposable" preserve="true" />
import { DTYPES, type DType, ELEMENT_BYTES, type Host, type TypedArrayOf } from "../values/arrays.js";
import { bytesOf, dtypeOfArray, newArray, toBulk } from "../values/arrays.js";
import { supportUsing } from "../disposable.js";
import { SluiceError, checkIsNumber, mismatch, wrongThis } from "../errors.js";
import { Handle, type SliceTokens } from "./handle.js";
import type { Session } from "../wasm/session.js";
import type { WebGpuBuffer } from "../types/webgpu.js";

/** @internal Wraps a handle that the wasm has just made. */
export let ownerOf: <T extends DType>(session: Session, ...slice: SliceTokens) => DeviceBuffer<T>;

function handleOf(self: unknown): Handle {
  const handle = typeof self === "object" && self ? Handle.of(self) : undefined;
  if (!handle) throw wrongThis("DeviceBuffer", self);
  return handle;
}

/** How many handles own the allocation. 0 once this one is disposed. */
function ownersOf(handle: Handle): number {
  const { session, id, owner } = handle;
  if (session.isClosed) return 0;
  // With its wasm instance gone, a handle stays until it is disposed, as it does when only the device is lost.
  if (session.hasFailed || handle.isStale) return Number(!owner.isGone);
  return session.callIfUsable((core) => core.owners(id)) ?? 1;
}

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
    const handle = handleOf(this);
    const { owner } = handle;
    if (typeof label !== "string") throw mismatch("label", "a string", label);
    // The wasm knows a view by its range, so it would take this one for its owner.
    const isWhole = handle !== owner && handle.dtype === owner.dtype && handle.length === owner.length;
    if (!isWhole && !handle.isStale) handle.session.callIfUsable((core, at) => core.setLabel(at), [this, label]);
    handle.label = label;
  }

  /** No other handle owns the allocation. Recorded work keeps it from reuse, but leaves this true. */
  get isUnique(): boolean {
    return ownersOf(handleOf(this)) === 1;
  }

  get isDisposed(): boolean {
    return !ownersOf(handleOf(this));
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
  write(data: Host<T> | readonly number[], offset?: number): void {
    const { session, dtype } = handleOf(this);
    const bulk = toBulk(session, data, dtype);
    session.call((core, at) => core.write(at, bulk.dtype, bulk.bytes), [this, offset]);
  }

  fill(value: number): void {
    handleOf(this).session.call((core, at) => core.fill(at), [this, value]);
  }

  /** The source may overlap this buffer. A `GPUBuffer` needs the usage `COPY_SRC`, and is copied at once. */
  copyFrom(source: DeviceBuffer<T> | WebGpuBuffer, offset?: number): void {
    handleOf(this).session.call((core, at) => core.copyFrom(at), [this, offset, source]);
  }

  /**
   * The contents as of this call, whatever is written or disposed later. Rejects with the cause if work that the
   * allocation depends on failed; writing or filling all of it clears that.
   */
  read(): Promise<TypedArrayOf<ArrayBuffer>[T]>;
  /** Reads into an array of this buffer's dtype and length. For large data this is several times faster. */
  read<A extends Host<T>>(into: A): Promise<A>;
  read(into?: Host<T>): Promise<unknown> {
    const handle = Handle.of(Object(this));
    if (!handle) return Promise.reject(wrongThis("DeviceBuffer", this));
    const { session, dtype, length } = handle;
    const read = session.wait(async () => {
      session.checkAlive();
      const array = into ?? newArray(dtype, length);
      if (dtypeOfArray(array) < 0) throw mismatch("into", `a typed array of ${this.dtype}`, array);
      const [intoDtype, bytes] = [dtypeOfArray(array), bytesOf("into", array)];
      await session.call((core, at) => core.read(at, intoDtype, bytes), [this]);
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
    const { session } = handleOf(this);
    const [binding, allocation] = session.call((core, at) => core.expose(at), [this]);
    session.appObjects.exposed.set(binding.buffer, allocation);
    return binding;
  }

  /** Takes the handle out of every `scope` under way. */
  keep(): this {
    const { session, id, isStale } = handleOf(this);
    if (!isStale) session.callIfUsable((core) => core.keep(id));
    return this;
  }

  /** Never throws: safe twice, with work recorded, during a read, and after the device or runtime is gone. */
  dispose(): void {
    const handle = handleOf(this);
    if (handle.owner !== handle) return;
    const { session, id } = handle;
    const mayComeBack = !handle.isStale && session.callIfUsable((core) => core.disposeHandle(id)) === false;
    if (!mayComeBack) session.collector.forget(handle);
  }

  declare [Symbol.dispose]: () => void;
}
