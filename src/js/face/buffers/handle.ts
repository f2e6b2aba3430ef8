import { SluiceError, mismatch } from "../errors.js";
import { bytesOf } from "../values/arrays.js";
import type { Session } from "../wasm/session.js";

/** A slice as the wasm names it. */
export type SliceTokens = [id: number, dtype: number, offset: number, length: number];

/** As `TextureFacts` in `src/js/textures.rs`. */
export interface TextureFacts {
  width: number;
  height: number;
  depth: number;
  format: string;
}

/**
 * What is behind a `DeviceBuffer` or a `DeviceTexture`, and what the two have in common. Views share their owner's
 * `Handle.owner`, and so keep it from the collector. A method's `self` is the app's object, which the wasm is sent.
 */
export class Handle {
  /** These two are set by the classes, which alone can see their private fields. */
  static ofBuffer: (value: object) => Handle | undefined;
  static ofTexture: (value: object) => Handle | undefined;

  static of(value: object): Handle | undefined {
    return Handle.ofBuffer(value) ?? Handle.ofTexture(value);
  }

  readonly session: Session;
  readonly id: number;
  readonly dtype: number;
  readonly offset: number;
  readonly length: number;
  readonly owner: Handle;
  readonly generation: number;
  label: string | undefined;
  /** Undefined for a buffer. */
  texture: TextureFacts | undefined;
  /** Known to be disposed, so of no interest to the collector. */
  isGone = false;
  /** The collector has registered it. */
  isRegistered = false;

  constructor(session: Session, id: number, dtype: number, offset: number, length: number, owner?: Handle) {
    this.session = session;
    this.id = id;
    this.dtype = dtype;
    this.offset = offset;
    this.length = length;
    this.owner = owner ?? this;
    this.generation = session.generation;
  }

  /** Its id is from a wasm instance that has failed, and may name another buffer in the new one. */
  get isStale(): boolean {
    return this.generation !== this.session.generation;
  }

  checkNotStale(): void {
    if (this.isStale) throw staleBufferError();
  }

  is(slice: SliceTokens): boolean {
    return this.id === slice[0] && this.dtype === slice[1] && this.offset === slice[2] && this.length === slice[3];
  }

  /** How many handles own the allocation. 0 once this one is disposed. */
  owners(): number {
    const { session, id, owner } = this;
    if (session.isClosed) return 0;
    // With its wasm instance gone, a handle stays until it is disposed, as it does when only the device is lost.
    if (session.hasFailed || this.isStale) return Number(!owner.isGone);
    return session.callIfUsable((core) => core.owners(id)) ?? 1;
  }

  setLabel(self: object, label: string): void {
    const { owner } = this;
    if (typeof label !== "string") throw mismatch("label", "a string", label);
    // The wasm knows a view by its range, so it would take a view of the whole buffer for the owner, and relabel that.
    const isWhole = this !== owner && this.dtype === owner.dtype && this.length === owner.length;
    if (!isWhole && !this.isStale) this.session.callIfUsable((core, at) => core.setLabel(at), [self, label]);
    this.label = label;
  }

  /** `destination` gives the array to read into, and the code of the dtype that it is taken to hold. */
  read<A>(self: object, destination: () => [array: A, dtype: number]): Promise<A> {
    const { session } = this;
    const read = session.wait(async () => {
      session.checkAlive();
      const [array, dtype] = destination();
      const bytes = bytesOf("into", array);
      await session.call((core, at) => core.read(at, dtype, bytes), [self]);
      return array;
    });
    // Rehearsed code is not written to expect this rejection.
    if (session.rehearsals > 0) read.catch(() => {});
    return read;
  }

  /** For a texture, `buffer` is the `GPUTexture`. */
  expose(self: object): { buffer: GPUBuffer; offset: number; size: number } {
    const [binding, allocation, isExposed] = this.session.call((core, at) => core.expose(at), [self]);
    Object.assign(this.session.appObjects.identityOf(binding.buffer), { allocation, isExposed });
    return binding;
  }

  keep(): void {
    if (!this.isStale) this.session.callIfUsable((core) => core.keep(this.id));
  }

  dispose(): void {
    if (this.owner !== this) return;
    const { session, id } = this;
    // A handle that is disposed in a recording comes back if that is undone, so the collector must go on watching it.
    const mayComeBack = !this.isStale && session.callIfUsable((core) => core.disposeHandle(id)) === false;
    if (!mayComeBack) session.collector.forget(this);
  }
}

function staleBufferError(): SluiceError {
  return new SluiceError("device-lost", "the buffer was on a device that is gone; upload its data again");
}

/**
 * The handles in `value`: itself, or inside arrays and plain objects. `onOpaque` is told of each function or other
 * object that might hold more.
 */
export function buffersIn(value: unknown, session: Session, onOpaque?: () => void): [buffer: object, handle: Handle][] {
  const found: [object, Handle][] = [];
  if (value !== Object(value)) return found;
  // A set visits what is added while it is being walked, once each.
  const reached = new Set([value as object]);
  for (const item of reached) {
    const handle = Handle.of(item);
    const prototype: object | null = Object.getPrototypeOf(item);
    if (handle?.session === session && !handle.isStale) found.push([item, handle]);
    else if (Array.isArray(item) || !prototype || !Object.getPrototypeOf(prototype)) {
      for (const inner of Object.values(item)) if (inner === Object(inner)) reached.add(inner);
    } else if (!handle && !ArrayBuffer.isView(item)) onOpaque?.();
  }
  return found;
}
