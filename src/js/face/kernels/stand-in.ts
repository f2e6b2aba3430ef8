// Dry mode calls the app's function in a kernel's place.

import { Handle } from "../buffers/handle.js";
import { className, mismatch } from "../errors.js";
import type { KernelArgs } from "../types/kernels.js";
import { newArray } from "../values/arrays.js";
import { namesWithGetters, prototypesOf, snapshot } from "../values/fields.js";
import type { Session } from "../wasm/session.js";

type Arrays = [name: string, dtype: number, bytes: Uint8Array][];

export interface StandInCall {
  /** One reading of the arguments, for both the launch and the stand-in. */
  args: KernelArgs;
  /** The buffers among them, by name. */
  buffers: object;
  /** What the wasm calls. */
  call(arrays: Arrays, workgroups: [number, number, number]): void;
}

/** Undefined unless the app has a stand-in with this label. */
export function standInFor(
  session: Session,
  label: string,
  given: KernelArgs,
  constants: object = {},
): StandInCall | undefined {
  const standIn = session.standIns.get(label);
  if (!standIn) return undefined;
  const args = snapshot(given);
  const fields = Object.entries(args ?? {}).map(([name, value]): [string, unknown] => [
    name,
    wholeBuffer(value) ?? value,
  ]);
  // In a tunable's `run` or in `capture` the stand-in is called later, and by then the app may have changed a value.
  const isDeferred = session.tunableRuns > 0 || session.captures > 0;
  const asOfNow = isDeferred ? fields.map(([name, value]) => [name, deepCopy(value)]) : fields;
  return {
    args,
    buffers: Object.fromEntries(fields.filter(([, value]) => Handle.of(Object(value))?.isStale === false)),
    call(arrays, workgroups) {
      const typed = arrays.map(([name, dtype, bytes]) => {
        const { texture } = Handle.of(Reflect.get(args, name)) ?? {};
        // The shape is not enumerable, so that a test can compare the texels with a plain typed array.
        const shape = Object.entries(texture ?? {}).map(([field, value]) => [field, { value }]);
        return [name, Object.defineProperties(newArray(dtype, bytes.buffer), Object.fromEntries(shape))];
      });
      const result: unknown = standIn(Object.fromEntries([...asOfNow, ...typed]), workgroups, { constants });
      if (!(result instanceof Promise)) return;
      result.catch(() => {});
      throw mismatch(`stand-in "${label}"`, "a synchronous function", standIn);
    },
  };
}

/** A snippet's `{ array: buffer }` or `{ atomic: buffer }` reaches the stand-in as any other buffer does. */
function wholeBuffer(argument: unknown): unknown {
  const wrapped = ["array", "atomic"].map((kind) => Object.getOwnPropertyDescriptor(Object(argument), kind)?.value);
  return wrapped.find((value) => Handle.of(Object(value)));
}

/** Copies arrays, typed arrays and records, with their classes. `structuredClone` would refuse or strip too much. */
function deepCopy(root: unknown): unknown {
  const copies = new Map<object, object>();
  const copyOf = (value: unknown): unknown => {
    if (typeof value !== "object" || !value) return value;
    const kind = className(value);
    // The `slice` of Node's `Buffer` gives a view, so this is the one that all typed arrays inherit.
    if (ArrayBuffer.isView(value) && "BYTES_PER_ELEMENT" in value) return Uint8Array.prototype.slice.call(value);
    if ("BYTES_PER_ELEMENT" in value) return kind === "Object" ? value : (value as Uint8Array).slice();
    if (kind !== "Object" && kind !== "Array") return value;
    if (!copies.has(value)) copies.set(value, kind === "Array" ? [] : Object.create(Object.getPrototypeOf(value)));
    return copies.get(value);
  };
  const result = copyOf(root);
  // A map visits what is added while it is being walked, so no depth and no cycle can overflow the stack.
  for (const [original, copy] of copies) {
    for (const name of Array.isArray(original) ? Object.keys(original) : namesWithGetters(original)) {
      const value = copyOf(Reflect.get(original, name));
      Object.defineProperty(copy, name, { value, enumerable: true, writable: true, configurable: true });
    }
    if (!Array.isArray(original)) lendMethods(original, copy);
  }
  return result;
}

/**
 * A method runs on the copy, so that it sees the values of the launch. Private fields cannot be copied, and a method
 * that uses one throws a `TypeError` there, so it then runs on the original.
 */
function lendMethods(original: object, copy: object): void {
  for (const prototype of prototypesOf(original)) {
    for (const name of Reflect.ownKeys(prototype)) {
      const method: unknown = Object.getOwnPropertyDescriptor(prototype, name)?.value;
      if (typeof method !== "function" || name === "constructor" || Object.hasOwn(copy, name)) continue;
      const value = (...args: unknown[]): unknown => {
        try {
          return method.apply(copy, args);
        } catch (error) {
          if ((error as Error | undefined)?.name !== "TypeError") throw error;
          return method.apply(original, args);
        }
      };
      Object.defineProperty(copy, name, { value, writable: true, configurable: true });
    }
  }
}
