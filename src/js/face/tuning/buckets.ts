// The part that numbers play in a default key: a positive integer gives the power of two that it rounds up to.

/** The text of each bucket, by its code. */
const BUCKETS = ["", ...Array.from({ length: 54 }, (_, exponent) => String(1n << BigInt(exponent)))];

/** 0 for what is not a positive integer, and otherwise one more than the exponent of its bucket. */
function bucketCode(number: number): number {
  if (!(number > 0 && Number.isSafeInteger(number))) return 0;
  const below = number - 1;
  return below < 2 ** 32 ? 33 - Math.clz32(below) : 65 - Math.clz32(below / 2 ** 32);
}

export const bucketText = (number: number): string => BUCKETS[bucketCode(number)];

/** A long list that holds no objects. */
export interface LongList {
  /** Its part of the key. */
  text: string;
  /** A short name for `text`: two lists with one serial have the same text. */
  serial: number;
}

const LEAST_LONG_LENGTH = 256;
const longLists = new WeakMap<object, LongList & { codes: Uint8Array }>();
let lastSerial = 0;

/**
 * Every item must be looked at on every call, since the app may have changed it. But the text, which takes far longer,
 * is built again only if a bucket has changed.
 */
export function asLongList(items: ArrayLike<unknown>): LongList | undefined {
  if (items.length < LEAST_LONG_LENGTH) return undefined;
  const earlier = longLists.get(items);
  if (earlier && hasCodes(items, earlier.codes)) return earlier;

  const codes = new Uint8Array(items.length);
  for (let index = 0; index < codes.length; index++) {
    const code = itemCode(items[index]);
    if (code === OBJECT) return undefined;
    codes[index] = code;
  }
  const buckets = Array.from(codes.filter(Boolean), (code) => BUCKETS[code]).join();
  const list = { codes, text: buckets && `(${buckets})`, serial: ++lastSerial };
  longLists.set(items, list);
  return list;
}

const OBJECT = -1;

function itemCode(item: unknown): number {
  if (typeof item === "number") return bucketCode(item);
  return typeof item === "object" && item ? OBJECT : 0;
}

function hasCodes(items: ArrayLike<unknown>, codes: Uint8Array): boolean {
  if (items.length !== codes.length) return false;
  for (let index = 0; index < codes.length; index++) if (itemCode(items[index]) !== codes[index]) return false;
  return true;
}
