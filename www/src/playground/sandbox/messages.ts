export interface Program {
  wgsl: string;
  js: string;
}

export interface Job extends Program {
  wasm: ArrayBuffer;
  isDry: boolean;
}

export type Output =
  | { kind: "print"; text: string }
  /** `values` are at most `MOST_POINTS` of the `length` given. */
  | { kind: "plot"; values: Float64Array; length: number }
  | { kind: "image"; pixels: Uint8ClampedArray<ArrayBuffer>; width: number; height: number };

export interface Place {
  language: "WGSL" | "JavaScript";
  line: number;
  column: number;
}

export type Ending =
  | { kind: "done"; ms: number; launches: number; submits: number; isDry: boolean }
  /** A dry run came to a result that only a kernel could give. */
  | { kind: "checked"; launches: number }
  | { kind: "failed"; message: string; place?: Place };

export const MOST_OUTPUTS = 200;
export const MOST_CHARACTERS = 10_000;
export const MOST_POINTS = 4096;
export const LONGEST_SIDE = 2048;

/** The script shares a realm with the code that sends these, so the page takes nothing on trust. */
export function isWellFormed(message: Output | Ending): boolean {
  const isText = (text: unknown) => typeof text === "string" && text.length <= MOST_CHARACTERS;
  const areCounts = (...values: unknown[]) => values.every(Number.isSafeInteger);
  switch (message?.kind) {
    case "print":
      return isText(message.text);
    case "plot":
      return (
        message.values instanceof Float64Array && message.values.length <= MOST_POINTS && areCounts(message.length)
      );
    case "image":
      return message.pixels instanceof Uint8ClampedArray && fitsImage(message.pixels, message.width, message.height);
    case "done":
      return Number.isFinite(message.ms) && areCounts(message.launches, message.submits);
    case "checked":
      return areCounts(message.launches);
    case "failed":
      return isText(message.message) && (!message.place || areCounts(message.place.line, message.place.column));
    default:
      return false;
  }
}

export const fitsImage = (pixels: Uint8ClampedArray, width: number, height: number): boolean =>
  [width, height].every((side) => Number.isInteger(side) && side > 0 && side <= LONGEST_SIDE) &&
  pixels.length === width * height * 4;
