// The functions that a script shows its results with.

import { LONGEST_SIDE, MOST_CHARACTERS, MOST_OUTPUTS, MOST_POINTS, type Output, fitsImage } from "./messages.ts";

const MOST_ITEMS = 24;

export function showFunctions(post: (output: Output) => void) {
  let sent = 0;
  function send(output: Output): void {
    if (++sent > MOST_OUTPUTS) throw new RangeError(`a run may show at most ${MOST_OUTPUTS} results`);
    post(output);
  }
  return {
    print(...values: unknown[]): void {
      send({ kind: "print", text: values.map(describe).join(" ").slice(0, MOST_CHARACTERS) });
    },
    plot(given: unknown): void {
      if (!isList(given)) throw new TypeError("plot takes an array of numbers, such as `await buffer.read()`");
      const { length } = given;
      const points = Math.min(length, MOST_POINTS);
      const values = Float64Array.from({ length: points }, (_, i) => Number(given[Math.floor((i * length) / points)]));
      send({ kind: "plot", values, length });
    },
    image(data: unknown, width: number, height: number): void {
      if (!ArrayBuffer.isView(data)) throw new TypeError("image takes a typed array, such as `await buffer.read()`");
      const pixels = new Uint8ClampedArray(data.buffer, data.byteOffset, data.byteLength).slice();
      if (!fitsImage(pixels, width, height)) {
        throw new RangeError(`image(pixels, width, height) takes 4 bytes a pixel, and sides up to ${LONGEST_SIDE}`);
      }
      send({ kind: "image", pixels, width, height });
    },
  };
}

const isList = (value: unknown): value is ArrayLike<unknown> =>
  Array.isArray(value) || (ArrayBuffer.isView(value) && "length" in value);

function describe(value: unknown): string {
  if (typeof value === "number" && !Number.isInteger(value)) return String(Number(value.toPrecision(7)));
  if (isList(value)) {
    const items = Array.from({ length: Math.min(value.length, MOST_ITEMS) }, (_, i) => describe(value[i]));
    return `[${items.join(", ")}${value.length > MOST_ITEMS ? `, … ${value.length - MOST_ITEMS} more` : ""}]`;
  }
  if (value instanceof Promise) return "a promise (await it first)";
  if (typeof value !== "object" || value instanceof Error) return String(value);
  try {
    return JSON.stringify(value, null, 2);
  } catch {
    return String(value);
  }
}
