import type { Session } from "./session.js";

/** A slice as the wasm names it. */
export type SliceTokens = [id: number, dtype: number, offset: number, length: number];

/** What is behind a `DeviceBuffer`. Views share their owner's `Handle.owner`, and so keep it from the collector. */
export class Handle {
  /** Set by `DeviceBuffer`, which alone can see its private field. */
  static of: (value: object) => Handle | undefined;

  readonly owner: Handle;
  label: string | undefined;
  /** Known to be disposed, so of no interest to the collector. */
  isGone = false;

  constructor(
    readonly session: Session,
    readonly id: number,
    readonly dtype: number,
    readonly offset: number,
    readonly length: number,
    owner?: Handle,
  ) {
    this.owner = owner ?? this;
  }
}

/** The handles in `value`: itself, or inside arrays and plain objects. */
export function buffersIn(value: unknown, session: Session): [buffer: object, handle: Handle][] {
  const found: [object, Handle][] = [];
  // A set visits what is added while it is being walked, once each.
  const reached = new Set([value]);
  for (const item of reached) {
    if (typeof item !== "object" || item === null) continue;
    const handle = Handle.of(item);
    const prototype: object | null = Object.getPrototypeOf(item);
    if (handle?.session === session) found.push([item, handle]);
    else if (Array.isArray(item) || !prototype || !Object.getPrototypeOf(prototype)) {
      for (const inner of Object.values(item)) if (typeof inner === "object") reached.add(inner);
    }
  }
  return found;
}
