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

const LONG_LIST = 256;
const longLists = new WeakMap<object, { codes: Uint8Array; text: string }>();

/**
 * The part of a long list that holds no objects, and nothing for any other list. Every item must be looked at on every
 * call, since the app may have changed it. But the text, which takes far longer, is rebuilt only if a bucket changes.
 */
export function longFlatListPart(items: ArrayLike<unknown>): string | undefined {
  if (items.length < LONG_LIST) return undefined;
  const earlier = longLists.get(items);
  const codes = earlier?.codes.length === items.length ? earlier.codes : new Uint8Array(items.length);
  let text = codes === earlier?.codes ? earlier.text : "";
  let hasChanged = false;
  // If the loop ends early, `codes` no longer match the text.
  longLists.delete(items);
  for (let index = 0; index < codes.length; index++) {
    const item = items[index];
    if (typeof item === "object" && item) return undefined;
    const code = typeof item === "number" ? bucketCode(item) : 0;
    if (codes[index] !== code) [codes[index], hasChanged] = [code, true];
  }
  if (hasChanged) {
    const buckets = Array.from(codes.filter(Boolean), (code) => BUCKETS[code]).join();
    text = buckets && `(${buckets})`;
  }
  longLists.set(items, { codes, text });
  return text;
}
