// wasm-bindgen's names end in hashes, which do not compress, and each stands in both the wasm and the glue.
import { createHash } from "node:crypto";
import { Failure } from "../lib/command.js";
import { withExportsRenamed, withImportsRenamed } from "./wasm-format.js";

const IMPORT_MODULE = /"\.\/\w+_bg\.js"(?=: import0)/;
const IMPORT = /^ {8}(\w+): (function[^]*?\n {8}\}.*),\n/gm;
const EXPORT = /\bwasm\.(\w+)/g;

/** @param {Buffer} wasm @param {string} glue */
export function withShortNames(wasm, glue) {
  // The hashes kept the glue from linking with the wasm of another build. Now this one does.
  const module = createHash("sha256").update(wasm).digest("hex").slice(0, 8);
  const definitions = new Map([...glue.matchAll(IMPORT)].map(([, name, code]) => [name, code]));
  if (!IMPORT_MODULE.test(glue)) throw new Failure("wasm-bindgen's glue has changed its form");

  // Imports with the same code share a name, and those that wasm-opt removed get none.
  const [imports, exports] = [new Names(), new Names()];
  const importName = (/** @type {string} */ name) => {
    if (!definitions.has(name)) throw new Failure(`wasm-bindgen's glue does not define ${name}`);
    return imports.of(definitions.get(name));
  };
  const exportName = (/** @type {string} */ name) => (name === "memory" ? name : exports.of(name));
  const renamed = withExportsRenamed(withImportsRenamed(wasm, module, importName), exportName);

  const unwritten = new Set(imports.keys());
  return {
    wasm: renamed,
    glue: glue
      .replace(IMPORT_MODULE, `"${module}"`)
      .replace(IMPORT, (_, name, code) => (unwritten.delete(code) ? `        ${importName(name)}: ${code},\n` : ""))
      .replace(EXPORT, (_, name) => `wasm.${exportName(name)}`),
  };
}

const LETTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

/** @param {number} index @returns {string} */
const spell = (index) =>
  (index < LETTERS.length ? "" : spell(Math.floor(index / LETTERS.length) - 1)) + LETTERS[index % LETTERS.length];

/** @extends {Map<string, string>} */
class Names extends Map {
  /** @param {string} key */
  of(key) {
    if (!this.has(key)) this.set(key, spell(this.size));
    return this.get(key);
  }
}
