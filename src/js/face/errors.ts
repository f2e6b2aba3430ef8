import { Handle } from "./buffers/handle.js";
import type { KernelFault } from "./types/faults.js";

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
  | "kernel-fault"
  | "internal";

/** Positions are 1-based and refer to the text that you gave. */
export interface Diagnostic {
  severity: "error" | "warning" | "info";
  message: string;
  line: number;
  column: number;
}

/**
 * Every error that Sluice throws. A call that throws has changed nothing, and the runtime works on, except that after
 * "device-lost" or "internal" its buffers may be gone. `properties.isLost` then says that it needs `recover()`.
 */
export class SluiceError extends Error {
  override readonly name: string = "SluiceError";
  /** Later releases may add codes. */
  readonly code: SluiceErrorCode;
  /** For the code "compile": what is wrong, and where. */
  readonly diagnostics: readonly Diagnostic[];
  /** For the code "kernel-fault", from the CPU backend: the first few, one for each place. */
  readonly faults: readonly KernelFault[];

  /** @internal */
  constructor(
    code: SluiceErrorCode,
    message: string,
    diagnostics: readonly Diagnostic[] = [],
    options?: ErrorOptions & { faults?: KernelFault[] },
  ) {
    super(message, options);
    this.code = code;
    this.diagnostics = diagnostics;
    this.faults = options?.faults ?? [];
  }
}

/** @internal "Object" for a plain object, and for an instance of one of the app's classes. */
export function className(value: unknown): string {
  if (typeof value === "object" && value && Object.getPrototypeOf(value) === Object.prototype) return "Object";
  const tag = Object.prototype.toString.call(value).slice(8, -1);
  // Node's `webgpu` package gives its classes no tag.
  const constructor: unknown = tag === "Object" ? Object.getPrototypeOf(value)?.constructor : undefined;
  return typeof constructor === "function" && isWebGpuClass(constructor) ? constructor.name : tag;
}

function isWebGpuClass(constructor: { name: string }): boolean {
  const { name } = constructor;
  if (typeof name !== "string" || !name.startsWith("GPU")) return false;
  return /^GPU(Buffer|Texture|TextureView)$/.test(name) || String(constructor).includes("[native code]");
}

/** @internal A value in a few words, for an error. */
export function describe(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value.slice(0, 40));
  if (typeof value === "bigint") return `the BigInt ${String(value).slice(0, 40)}n`;
  if (typeof value === "symbol") return "a symbol";
  if (value !== Object(value)) return String(value);
  const name = className(value);
  if (name === "Function") return "a function";
  if (name === "Object" && "BYTES_PER_ELEMENT" in (value as object)) return "a Proxy of a typed array";
  if (/^Device(Buffer|Texture)$/.test(name) && !Handle.of(value as object)) return `a Proxy or a copy of a ${name}`;
  return `${/^[AEIO]/.test(name) ? "an" : "a"} ${name}`;
}

/** @internal The error for an argument of the wrong kind. `what` names the argument. */
export function mismatch(what: string, expected: string, given: unknown): SluiceError {
  return new SluiceError("invalid-argument", `${what}: expected ${expected}, got ${describe(given)}`);
}

/** @internal For a member that was used on something other than an instance of its class. */
export function wrongThis(name: string, self: unknown): SluiceError {
  const what = self === Object(self) ? "a Proxy or a copy of one" : String(self);
  const advice = "Keep the object itself out of reactive state, and call its methods on it";
  return new SluiceError("invalid-argument", `a member of ${name} was used on ${what}. ${advice}`);
}

/** @internal */
export function messageOf(thrown: unknown): string {
  return thrown instanceof Error ? thrown.message : String(thrown);
}
