// Checks on the arguments that the wasm never sees, or sees only after the face has used them.

import { className, mismatch } from "../errors.js";

/** The wasm takes a count as a plain number, and checks its range. */
export function checkIsNumber(what: string, count: unknown): void {
  if (typeof count !== "number") throw mismatch(what, "a non-negative integer", count);
}

export function checkSynchronous(what: string, body: unknown): void {
  // Async functions and generators have a tag.
  if (typeof body !== "function" || Symbol.toStringTag in body) throw mismatch(what, "a synchronous function", body);
}

/** For an object of options that may have only the one that is `known`. */
export function checkOnlyOption(what: string, options: unknown, known: string): void {
  if (options == null) return;
  if (className(options) !== "Object") throw mismatch(what, `an object with the option "${known}"`, options);
  for (const [name, value] of Object.entries(options)) {
    if (name !== known && value != null) throw mismatch(what, `only the option "${known}"`, name);
  }
}

export function checkIsFunction(what: string, callback: unknown): void {
  if (typeof callback !== "function") throw mismatch(what, "a function", callback);
}

export function checkIsSignal(signal: AbortSignal | null): void {
  if (typeof signal?.throwIfAborted !== "function") throw mismatch("signal", "an AbortSignal", signal);
}
