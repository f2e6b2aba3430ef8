export type SluiceErrorCode =
  | "unavailable"
  | "compile"
  | "invalid-argument"
  | "aliasing"
  | "limit"
  | "unsupported"
  | "out-of-memory"
  | "disposed"
  | "not-executed"
  | "device-lost"
  | "tuning"
  | "internal";

/** Positions are 1-based and refer to the text that you gave. */
export interface Diagnostic {
  severity: "error" | "warning" | "info";
  message: string;
  line: number;
  column: number;
}

/** Every error that Sluice throws. A call that throws has changed nothing, and the runtime works on. */
export class SluiceError extends Error {
  override readonly name: string = "SluiceError";
  /** Later releases may add codes. */
  readonly code: SluiceErrorCode;
  /** For the code "compile": what is wrong, and where. */
  readonly diagnostics: readonly Diagnostic[];

  /** @internal */
  constructor(code: SluiceErrorCode, message: string, diagnostics: readonly Diagnostic[] = [], options?: ErrorOptions) {
    super(message, options);
    this.code = code;
    this.diagnostics = diagnostics;
  }
}

/** @internal */
export function className(value: unknown): string {
  const tag = Object.prototype.toString.call(value).slice(8, -1);
  // Node's `webgpu` package gives its classes no tag.
  const name: unknown = tag === "Object" ? Object.getPrototypeOf(value)?.constructor?.name : undefined;
  return typeof name === "string" && name.startsWith("GPU") ? name : tag;
}

/** @internal */
export function mismatch(what: string, expected: string, given: unknown): SluiceError {
  const isShort = given === null || !["object", "function", "symbol", "string"].includes(typeof given);
  const words =
    typeof given === "string" ? JSON.stringify(given.slice(0, 40)) : isShort ? String(given) : className(given);
  return new SluiceError("invalid-argument", `${what}: expected ${expected}, got ${words}`);
}

/** @internal */
export function messageOf(thrown: unknown): string {
  return thrown instanceof Error ? thrown.message : String(thrown);
}

/** @internal */
export function checkSynchronous(what: string, body: unknown): void {
  if (className(body) !== "Function") throw mismatch(what, "a synchronous function", body);
}

/** @internal For the options that never reach the wasm, which checks all others. */
export function checkOnlyOption(what: string, options: unknown, known: string): void {
  if (options == null) return;
  if (className(options) !== "Object") throw mismatch(what, `an object with the option "${known}"`, options);
  for (const [name, value] of Object.entries(options)) {
    if (name !== known && value != null) throw mismatch(what, `only the option "${known}"`, name);
  }
}
