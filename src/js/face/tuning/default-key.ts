// The default tuning key: the dtype and bucketed length of each buffer in `args`, and the bucket of each positive
// integer. Stored winners are found by this text, so every rule here, down to the limits, must stay as it was released.

import { Handle } from "../buffers/handle.js";
import { DTYPES } from "../values/arrays.js";
import { namesWithGetters } from "../values/fields.js";
import type { Session } from "../wasm/session.js";
import { type LongList, asLongList, bucketText } from "./buckets.js";

// `args` may lead to all of the app. What lies beyond these limits plays no part.
const MAX_DEPTH = 160;
const MAX_CONTAINERS = 4096;
const MAX_ITEMS = 1 << 25;
const MAX_TYPED_ARRAY_LENGTH = 256;

const COUNTED_TYPED_ARRAY = /^(Float(16|32)|(Int|Uint)(8|16|32)|Uint8Clamped)Array$/;
const SIZED_CLASSES = ["GPUBuffer", "GPUTexture", "GPUTextureView"];
const SIZES = ["width", "height", "size"];

/** Makes the default keys of one tunable. */
export class DefaultKeys {
  readonly #session: Session;
  /** Calls in a row mostly have the same key. A sketch shows that without going through the text of a long list. */
  #last = { sketch: "", key: "" };

  constructor(session: Session) {
    this.#session = session;
  }

  of(args: unknown): string {
    const session = this.#session;
    let isAbridged = false;
    const sketch = new Outliner(session, ({ serial }) => ((isAbridged = true), `(#${serial})`)).part([args]);
    if (sketch !== this.#last.sketch) {
      const outline = isAbridged ? new Outliner(session, ({ text }) => text).part([args]) : sketch;
      this.#last = { sketch, key: session.call((core) => core.defaultKey(outline)) };
    }
    return this.#last.key;
  }
}

/** Writes a key before any hashing, such as `((n=1024,x=f32[4096]))`. */
class Outliner {
  readonly #session: Session;
  readonly #writeLongList: (list: LongList) => string;
  readonly #ancestors: object[] = [];
  /** The containers that lead to a cycle. Following each of them again would take exponential time. */
  readonly #cyclic = new Set<object>();
  #containersLeft = MAX_CONTAINERS;
  #itemsLeft = MAX_ITEMS;

  constructor(session: Session, writeLongList: (list: LongList) => string) {
    this.#session = session;
    this.#writeLongList = writeLongList;
  }

  /** The value's part of the key, which is empty if it has none. */
  part(value: unknown): string {
    if (typeof value === "number") return bucketText(value);
    if (typeof value !== "object" || !value) return "";
    const handle = Handle.of(value);
    if (handle && handle.session !== this.#session) return "";
    if (handle?.texture) {
      const { format, width, height, depth } = handle.texture;
      return `${format}[${[width, height, depth].map(bucketText).join("x")}]`;
    }
    if (handle) return `${DTYPES[handle.dtype]}[${bucketText(handle.length || 1)}]`;
    if (Array.isArray(value)) return this.#within(value, () => this.#list(value));
    if (Object.getPrototypeOf(value) === Object.prototype) {
      return this.#within(value, () => this.#record(value, Object.keys(value)));
    }
    return this.#instance(value);
  }

  #instance(value: object): string {
    const name = classNameForKey(value);
    if (name === "Object") {
      const isProxyOfTypedArray = "BYTES_PER_ELEMENT" in value;
      return isProxyOfTypedArray ? "" : this.#within(value, () => this.#record(value, namesWithGetters(value)));
    }
    if (SIZED_CLASSES.includes(name)) {
      return this.#within({}, () => group(SIZES.map((size) => this.#field(value, size))));
    }
    const array = value as Float64Array;
    const isSmall =
      ArrayBuffer.isView(value) && COUNTED_TYPED_ARRAY.test(name) && array.length <= MAX_TYPED_ARRAY_LENGTH;
    return isSmall || name === "Float64Array" ? this.#list(array) : "";
  }

  /** Gives what `read` finds in a container, unless that is in a cycle or beyond the limits. */
  #within(container: object, read: () => string): string {
    if (this.#containersLeft <= 0) return "";
    if (this.#ancestors.includes(container) || this.#cyclic.has(container)) {
      for (const ancestor of this.#ancestors) this.#cyclic.add(ancestor);
      return "";
    }
    this.#containersLeft--;
    if (this.#ancestors.length === MAX_DEPTH) return "";
    this.#ancestors.push(container);
    try {
      return read();
    } finally {
      this.#ancestors.pop();
    }
  }

  /** A getter or a proxy may throw, although `run` never touches it. */
  #field(owner: object, name: string | number): string {
    try {
      return this.part((owner as Record<string, unknown>)[name]);
    } catch {
      return "";
    }
  }

  #record(owner: object, names: readonly string[]): string {
    const parts: string[] = [];
    for (const name of names) {
      const part = this.#field(owner, name);
      if (part) parts.push(`${name}=${part}`);
    }
    return group(parts.sort(inUtf8Order));
  }

  #list(items: ArrayLike<unknown>): string {
    if (items.length > this.#itemsLeft) return "";
    this.#itemsLeft -= items.length;
    const long = asLongList(items);
    if (long) return this.#writeLongList(long);
    return group(Array.from({ length: items.length }, (_, index) => this.#field(items, index)));
  }
}

function group(parts: readonly string[]): string {
  const text = parts.filter(Boolean).join();
  return text && `(${text})`;
}

/** `sort` alone goes by UTF-16, which puts emoji before some letters. */
function inUtf8Order(one: string, other: string): number {
  let at = 0;
  while (at < one.length && one[at] === other[at]) at++;
  return (one.codePointAt(at) ?? -1) - (other.codePointAt(at) ?? -1);
}

/** An instance of any class whose name begins with "GPU" counts as one of WebGPU's, so its fields play no part. */
function classNameForKey(value: object): string {
  const tag = Object.prototype.toString.call(value).slice(8, -1);
  const name: unknown = tag === "Object" ? Object.getPrototypeOf(value)?.constructor?.name : undefined;
  return typeof name === "string" && name.startsWith("GPU") ? name : tag;
}
