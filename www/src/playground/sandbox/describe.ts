// How `print` puts a value into words.

import { DeviceBuffer, DeviceTexture } from "sluice-gpu";

const MOST_ITEMS = 24;
const MOST_FIELDS = 100;
const DEEPEST = 5;
const LONGEST_LINE = 60;

export const isList = (value: unknown): value is ArrayLike<unknown> =>
  Array.isArray(value) || (ArrayBuffer.isView(value) && "length" in value);

/** `holders` are the objects that the value lies in, outermost first. */
export function describe(value: unknown, holders: readonly object[] = []): string {
  if (typeof value === "string") return holders.length > 0 ? JSON.stringify(value) : value;
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value === "function") return `function ${value.name}`.trim();
  if (typeof value !== "object" || value === null) return Object.is(value, -0) ? "-0" : String(value);
  return nameOf(value) ?? contentsOf(value, holders);
}

/** For an object whose fields would say little. */
function nameOf(value: object): string | undefined {
  if (value instanceof DeviceBuffer || value instanceof DeviceTexture) {
    const what =
      value instanceof DeviceBuffer
        ? `DeviceBuffer of ${value.length} ${value.dtype}`
        : `DeviceTexture of ${value.width} × ${value.height} ${value.format}`;
    return `${what} (${value.isDisposed ? "disposed" : "await its read() for the values"})`;
  }
  if (value instanceof Promise) return "a promise (await it first)";
  if (value instanceof ArrayBuffer || value instanceof DataView) {
    return `${value.constructor.name} of ${value.byteLength} bytes`;
  }
  return value instanceof Error || value instanceof Date || value instanceof RegExp ? String(value) : undefined;
}

function contentsOf(value: object, holders: readonly object[]): string {
  if (holders.includes(value)) return "(circular)";
  if (holders.length >= DEEPEST) return "…";
  const inner = (item: unknown) => describe(item, [...holders, value]);
  if (value instanceof Float32Array) return `[${itemsOf(value, shortestFloat32, MOST_ITEMS).join(", ")}]`;
  if (isList(value)) return `[${itemsOf(value, inner, MOST_ITEMS).join(", ")}]`;
  if (value instanceof Set || value instanceof Map) return `${value.constructor.name} ${inner([...value])}`;

  // Unlike `Object.keys`, this finds the fields of the browser's own objects, such as a device's limits.
  const names = [];
  for (const name in value) names.push(name);
  const fields = itemsOf(names, (name) => `${name}: ${inner(Reflect.get(value, name))}`, MOST_FIELDS);
  if (fields.length === 0) return Symbol.toStringTag in value ? String(value[Symbol.toStringTag]) : "{}";
  const line = `{ ${fields.join(", ")} }`;
  return line.length <= LONGEST_LINE ? line : `{\n  ${fields.join(",\n").replaceAll("\n", "\n  ")}\n}`;
}

function itemsOf<T>(list: ArrayLike<T>, describeItem: (item: T) => string, most: number): string[] {
  const items = Array.from({ length: Math.min(list.length, most) }, (_, i) => describeItem(list[i]));
  return list.length > most ? [...items, `… ${list.length - most} more`] : items;
}

/** The fewest digits that name this f32 and no other: 0.1, and not 0.10000000149011612. Whole numbers stay exact. */
function shortestFloat32(value: number): string {
  if (Number.isSafeInteger(value) || !Number.isFinite(value)) return describe(value);
  let digits = 1;
  while (Math.fround(Number(value.toPrecision(digits))) !== value) digits++;
  return String(Number(value.toPrecision(digits)));
}
