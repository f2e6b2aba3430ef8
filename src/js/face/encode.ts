// Reads the app's values into the tokens that `src/js/convert.rs` decodes. Getters run here, before the wasm is
// entered, so one that throws or calls back into the runtime does no harm.

import { Bulk, bytesOf, dtypeOfArray, uploadable } from "./arrays.js";
import { SluiceError, className } from "./errors.js";
import { namesWithGetters } from "./fields.js";
import { Handle } from "./handle.js";

export const enum Tag {
  Nothing,
  Bool,
  Number,
  Text,
  Numbers,
  Bulk,
  List,
  Record,
  Buffer,
  Foreign,
  Other,
}

const MAX_DEPTH = 160;
const MAX_TOKENS = 1 << 25;
const MAX_OUTLINED_CONTAINERS = 4096;
const MAX_INLINE_ELEMENTS = 256;
const FOREIGN_CLASSES = ["GPUBuffer", "GPUTexture", "GPUTextureView"];
const FOREIGN_ATTRIBUTES = [
  "size",
  "usage",
  "mapState",
  "format",
  "dimension",
  "width",
  "height",
  "depthOrArrayLayers",
  "sampleCount",
];

export type Encoded = [tokens: Float64Array, objects: unknown[]];

/** What an encoder asks of the runtime that it encodes for. */
export interface Recipient {
  /** A number from 1, or 0 if the name must travel as text. */
  nameId(name: string, isField: boolean): number;
  objectId(object: object): number;
}

/** A value of which the first levels are enough, such as a tunable's `args`, which may lead to all of the app. */
export class Outline {
  constructor(readonly value: unknown) {}
}

export function encode(recipient: Recipient, values: readonly unknown[]): Encoded {
  const encoder = new Encoder(recipient);
  for (const value of values) encoder.value(value);
  // wasm-bindgen only copies the elements out, and a plain array is cheaper to build.
  return [encoder.tokens as unknown as Float64Array, encoder.objects];
}

class Encoder {
  readonly tokens: number[] = [];
  readonly objects: unknown[] = [];
  readonly #ancestors: object[] = [];
  readonly #recipient: Recipient;
  /** Those that lead to a cycle. Following each again would take exponential time. */
  #cyclic: Set<object> | undefined;
  #containersLeft = Infinity;

  constructor(recipient: Recipient) {
    this.#recipient = recipient;
  }

  value(value: unknown): void {
    if (typeof value === "number") this.tokens.push(Tag.Number, value);
    else if (value === undefined || value === null) this.tokens.push(Tag.Nothing);
    else if (typeof value === "object") this.#object(value);
    else if (typeof value === "boolean") this.tokens.push(Tag.Bool, Number(value));
    else if (typeof value === "string") this.#text(value);
    else this.#other(`a ${typeof value}`);
  }

  #beside(object: unknown): number {
    return this.objects.push(object) - 1;
  }

  #text(text: string): void {
    this.tokens.push(Tag.Text);
    this.#name(text, false);
  }

  #name(name: string, isField: boolean): void {
    const id = this.#recipient.nameId(name, isField);
    if (id > 0) this.tokens.push(id);
    else this.tokens.push(0, this.#beside(name));
  }

  #other(words: string): void {
    this.tokens.push(Tag.Other, this.#beside(words));
  }

  #object(value: object): void {
    const handle = Handle.of(value);
    if (handle) {
      if (handle.session !== this.#recipient) this.#other("a DeviceBuffer of another runtime");
      else this.tokens.push(Tag.Buffer, handle.id, handle.dtype, handle.offset, handle.length);
    } else if (Object.getPrototypeOf(value) === Object.prototype || Array.isArray(value)) {
      this.#container(value);
    } else if (value instanceof Bulk) {
      this.tokens.push(Tag.Bulk, value.dtype, this.#beside(value.bytes));
    } else if (value instanceof Outline) {
      this.#containersLeft = MAX_OUTLINED_CONTAINERS;
      this.value(value.value);
      this.#containersLeft = Infinity;
    } else {
      this.#instance(value);
    }
  }

  #instance(value: object): void {
    const name = className(value);
    if (name === "Object" && "BYTES_PER_ELEMENT" in value) {
      this.#other("a proxy of a typed array");
    } else if (name === "Object") {
      this.#container(value, namesWithGetters(value));
    } else if (FOREIGN_CLASSES.includes(name)) {
      const attributes = FOREIGN_ATTRIBUTES.map((attribute) => [attribute, Reflect.get(value, attribute)]);
      this.tokens.push(Tag.Foreign, this.#beside(name), this.#beside(value));
      this.value({ ...Object.fromEntries(attributes), id: this.#recipient.objectId(value) });
    } else if (dtypeOfArray(value) >= 0 && (value as Float32Array).length > MAX_INLINE_ELEMENTS) {
      this.value(new Bulk(dtypeOfArray(value), uploadable(bytesOf("data", value))));
    } else if (dtypeOfArray(value) >= 0 || name === "Float64Array") {
      this.#list(value as Float64Array);
    } else {
      this.#other(`a ${name}`);
    }
  }

  #container(value: object, names?: readonly string[]): void {
    if (this.#ancestors.includes(value) || this.#cyclic?.has(value)) {
      for (const ancestor of this.#ancestors) (this.#cyclic ??= new Set()).add(ancestor);
      return this.#other("a circular reference");
    }
    const isOutline = this.#containersLeft < Infinity;
    if (isOutline && (this.#containersLeft-- <= 0 || this.#ancestors.length === MAX_DEPTH)) return this.#other("more");
    if (this.#ancestors.push(value) > MAX_DEPTH) throw tooLarge(`nested more than ${MAX_DEPTH} deep`);
    if (Array.isArray(value)) this.#list(value);
    else this.#record(value as Record<string, unknown>, names ?? Object.keys(value));
    this.#ancestors.pop();
  }

  #list(items: ArrayLike<unknown>): void {
    const { tokens } = this;
    const [start, count] = [tokens.length, items.length];
    if (start + count > MAX_TOKENS) throw tooLarge(`larger than ${MAX_TOKENS} numbers; upload it as a buffer`);
    tokens.push(Tag.Numbers, count);
    for (let index = 0; index < count; index++) {
      const item = items[index];
      if (typeof item !== "number") {
        tokens.length = start;
        tokens.push(Tag.List, count);
        for (let again = 0; again < count; again++) this.value(again === index ? item : items[again]);
        return;
      }
      tokens.push(item);
    }
  }

  #record(fields: Record<string, unknown>, names: readonly string[]): void {
    if (this.tokens.push(Tag.Record, names.length) > MAX_TOKENS) throw tooLarge(`larger than ${MAX_TOKENS} numbers`);
    for (const name of names) {
      this.#name(name, true);
      this.value(fields[name]);
    }
  }
}

function tooLarge(how: string): SluiceError {
  return new SluiceError("limit", `a plain value is ${how}`);
}
