import type { Session } from "../wasm/session.js";

/** A slice as the wasm names it. */
export type SliceTokens = [id: number, dtype: number, offset: number, length: number];

/** What is behind a `DeviceBuffer`. Views share their owner's `Handle.owner`, and so keep it from the collector. */
export class Handle {
  /** Set by `DeviceBuffer`, which alone can see its private field. */
  static of: (value: object) => Handle | undefined;

  readonly session: Session;
  readonly id: number;
  readonly dtype: number;
  readonly offset: number;
  readonly length: number;
  readonly owner: Handle;
  readonly generation: number;
  label: string | undefined;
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
    if (this.isStale) throw this.session.staleBufferError();
  }

  is(slice: SliceTokens): boolean {
    return this.id === slice[0] && this.dtype === slice[1] && this.offset === slice[2] && this.length === slice[3];
  }
}

/** The handles in `value`: itself, or inside arrays and plain objects. */
export function buffersIn(value: unknown, session: Session): [buffer: object, handle: Handle][] {
  const found: [object, Handle][] = [];
  if (typeof value !== "object" || value === null) return found;
  // A set visits what is added while it is being walked, once each.
  const reached = new Set([value]);
  for (const item of reached) {
    const handle = Handle.of(item);
    const prototype: object | null = Object.getPrototypeOf(item);
    if (handle?.session === session && !handle.isStale) found.push([item, handle]);
    else if (Array.isArray(item) || !prototype || !Object.getPrototypeOf(prototype)) {
      for (const inner of Object.values(item)) if (typeof inner === "object" && inner) reached.add(inner);
    }
  }
  return found;
}
