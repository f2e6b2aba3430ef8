import { readFileSync } from "node:fs";
import { parse } from "smol-toml";
import { inRoot } from "./paths.js";

/** @param {string} name @returns {any} */
const readToml = (name) => parse(readFileSync(inRoot(name), "utf8"));

const { build, tools, budget } = readToml("wasm-pack.toml");

/** wasm-pack.toml, and the tool versions that Cargo's files decide. */
export const settings = {
  rustTarget: build["rust-target"],
  bindgenTarget: build["bindgen-target"],
  outDir: inRoot(build["out-dir"]),
  outName: build["out-name"],
  wasmName: `${build["out-name"]}_bg.wasm`,
  rustcFlags: build.rustc,
  wasmOptFlags: build["wasm-opt"],
  budgetKb: budget["gzipped-kb"],
  versions: {
    rust: tools.rust,
    leastRust: readToml("Cargo.toml").package["rust-version"],
    wasmPack: tools["wasm-pack"],
    wasmBindgen: readToml("Cargo.lock").package.find(({ name }) => name === "wasm-bindgen").version,
  },
};
