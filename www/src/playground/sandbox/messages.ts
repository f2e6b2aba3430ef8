// What the page and the sandbox say to each other.

import type { StaticProperties } from "sluice-gpu";

export interface Program {
  wgsl: string;
  js: string;
}

export type Backend = "gpu" | "cpu";

export interface Job extends Program {
  backend: Backend;
  /** That backend's wasm, since the sandbox may fetch nothing. */
  wasm: ArrayBuffer;
  /** The visitor's GPU, whose limits and features the CPU backend takes on. */
  profile?: StaticProperties;
}

/** `points` are at most `MOST_POINTS` pairs of an index and its value, and include every extreme. */
export interface Plot {
  kind: "plot";
  points: Float64Array;
  length: number;
  /** How many values are NaN or infinite. */
  gaps: number;
}

export type Output =
  /** `source` says which line and thread of a kernel printed it. */
  | { kind: "print"; text: string; source?: string }
  | Plot
  | { kind: "image"; pixels: Uint8ClampedArray<ArrayBuffer>; width: number; height: number };

export interface Place {
  language: "WGSL" | "JavaScript";
  line: number;
  column: number;
}

/** An error, or a fault that the CPU backend found. A race has two places, and a problem elsewhere has none. */
export interface Problem {
  title: string;
  message: string;
  places: Place[];
}

export type Ending =
  /** The script has nothing more to wait for. If it goes on all the same, another ending follows. */
  | { kind: "done"; ms: number; launches: number; submits: number }
  | { kind: "failed"; problems: Problem[] }
  /** Some browsers give WebGPU to a page and not to its workers. */
  | { kind: "no-gpu" };

export type Message = Output | Ending;

export const MOST_OUTPUTS = 200;
export const MOST_KERNEL_PRINTS = 100;
export const MOST_PROBLEMS = 16;
export const MOST_CHARACTERS = 10_000;
export const MOST_POINTS = 4096;
export const LONGEST_SIDE = 2048;

/** Cuts a text to what a message may hold, and says so. */
export function shortened(text: string): string {
  const note = `… (cut short, from ${text.length} characters)`;
  return text.length <= MOST_CHARACTERS ? text : text.slice(0, MOST_CHARACTERS - note.length) + note;
}

const isText = (text: unknown): boolean => typeof text === "string" && text.length <= MOST_CHARACTERS;
const areCounts = (...values: unknown[]): boolean => values.every(Number.isSafeInteger);
const isListOf = <T>(list: T[], most: number, isItem: (item: T) => boolean): boolean =>
  Array.isArray(list) && list.length <= most && Array.from(list).every((item) => item && isItem(item));
const isPlace = ({ language, line, column }: Place): boolean =>
  ["WGSL", "JavaScript"].includes(language) && areCounts(line, column);
const isProblem = ({ title, message, places }: Problem): boolean =>
  isText(title) && isText(message) && isListOf(places, 2, isPlace);

/** The script shares a realm with the code that sends these, so the page takes nothing on trust. */
export function isWellFormed(message: Message): boolean {
  switch (message?.kind) {
    case "print":
      return isText(message.text) && isText(message.source ?? "");
    case "plot":
      return (
        message.points instanceof Float64Array &&
        message.points.length <= 2 * MOST_POINTS &&
        areCounts(message.length, message.gaps)
      );
    case "image":
      return message.pixels instanceof Uint8ClampedArray && fitsImage(message.pixels, message.width, message.height);
    case "done":
      return Number.isFinite(message.ms) && areCounts(message.launches, message.submits);
    case "failed":
      return isListOf(message.problems, MOST_PROBLEMS, isProblem);
    case "no-gpu":
      return true;
    default:
      return false;
  }
}

export const fitsImage = (pixels: Uint8ClampedArray, width: number, height: number): boolean =>
  [width, height].every((side) => Number.isInteger(side) && side > 0 && side <= LONGEST_SIDE) &&
  pixels.length === width * height * 4;
