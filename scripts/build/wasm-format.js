// As much of the WebAssembly binary format as the build needs.

const SECTION = { custom: 0, type: 1, import: 2, function: 3, export: 7, code: 10 };
const HEADER_BYTES = 8;
const FUNCTION_NAMES = 1;

export class Reader {
  /** @param {Buffer} bytes */
  constructor(bytes) {
    this.rest = bytes;
  }

  /** @param {number} count */
  take(count) {
    const taken = this.rest.subarray(0, count);
    this.rest = this.rest.subarray(count);
    return taken;
  }

  number() {
    const digits = this.take(this.rest.findIndex((byte) => byte < 128) + 1);
    return digits.reduceRight((number, byte) => number * 128 + (byte % 128), 0);
  }

  sized() {
    return this.take(this.number());
  }

  /** @template T @param {(reader: Reader) => T} readEntry */
  list(readEntry) {
    return Array.from({ length: this.number() }, () => readEntry(this));
  }
}

/** @param {number} value @returns {Buffer} */
export const number = (value) =>
  value < 128 ? Buffer.of(value) : Buffer.concat([Buffer.of(128 + (value % 128)), number(value >>> 7)]);

/** @param {...Buffer} parts */
const sized = (...parts) => Buffer.concat([number(Buffer.concat(parts).length), ...parts]);

/** @param {string} text */
const name = (text) => sized(Buffer.from(text));

/** @param {Buffer[]} entries */
export const list = (entries) => Buffer.concat([number(entries.length), ...entries]);

/**
 * The entries of one section, and a way to make the module with others in their place.
 * @template T
 * @param {Buffer} wasm @param {number} id @param {(reader: Reader) => T} readEntry
 */
function section(wasm, id, readEntry) {
  const sections = new Reader(wasm.subarray(HEADER_BYTES));
  while (sections.number() !== id) sections.sized();
  const before = wasm.subarray(0, wasm.length - sections.rest.length);
  const contents = new Reader(sections.sized());
  return {
    entries: contents.list(readEntry),
    replaced: (/** @type {Buffer[]} */ entries) => Buffer.concat([before, sized(list(entries)), sections.rest]),
  };
}

/** @param {Reader} reader */
function readExport(reader) {
  const field = String(reader.sized());
  return { field, target: Buffer.concat([reader.take(1), number(reader.number())]) };
}

/** wasm-bindgen imports only functions, which are laid out as exports are. @param {Reader} reader */
function readImport(reader) {
  reader.sized();
  return readExport(reader);
}

/** The code of each function that the module defines. @param {Buffer} wasm */
export const functionBodies = (wasm) => section(wasm, SECTION.code, (reader) => reader.sized()).entries;

/** @param {Reader} reader */
function readParameterCount(reader) {
  const [, parameters] = [reader.take(1), reader.sized(), reader.sized()];
  return parameters.length;
}

/** @param {Buffer} wasm @param {(body: Buffer, parameterCount: number) => Buffer} rewrite */
export function withBodiesRewritten(wasm, rewrite) {
  const parameterCounts = section(wasm, SECTION.type, readParameterCount).entries;
  const types = section(wasm, SECTION.function, (reader) => reader.number()).entries;
  const { entries, replaced } = section(wasm, SECTION.code, (reader) => reader.sized());
  return replaced(entries.map((body, index) => sized(rewrite(body, parameterCounts[types[index]]))));
}

/** @param {Buffer} wasm A module without names. @param {string[]} names One for each function that it defines. */
export function withFunctionNames(wasm, names) {
  const imported = section(wasm, SECTION.import, readImport).entries.length;
  const entries = names.map((text, index) => Buffer.concat([number(imported + index), name(text)]));
  const contents = sized(name("name"), number(FUNCTION_NAMES), sized(list(entries)));
  return Buffer.concat([wasm, number(SECTION.custom), contents]);
}

/** @param {Buffer} wasm @param {string} module @param {(field: string) => string} rename */
export function withImportsRenamed(wasm, module, rename) {
  const { entries, replaced } = section(wasm, SECTION.import, readImport);
  return replaced(entries.map(({ field, target }) => Buffer.concat([name(module), name(rename(field)), target])));
}

/** @param {Buffer} wasm @param {(field: string) => string} rename */
export function withExportsRenamed(wasm, rename) {
  const { entries, replaced } = section(wasm, SECTION.export, readExport);
  return replaced(entries.map(({ field, target }) => Buffer.concat([name(rename(field)), target])));
}
