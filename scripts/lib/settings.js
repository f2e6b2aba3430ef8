import { readFileSync } from "node:fs";
import { parse } from "smol-toml";
import { inRoot } from "./paths.js";

/** @param {string} name @returns {any} */
const readToml = (name) => parse(readFileSync(inRoot(name), "utf8"));

const { build, tools, budget } = readToml("wasm-pack.toml");

/** One of the crate's two builds. @param {any} table */
function wasmBuild({ "out-dir": folder, "out-name": outName, profile, features, rustc, "wasm-opt": wasmOpt }) {
  const wasmName = `${outName}_bg.wasm`;
  const [outDir, wasmFile] = [inRoot(folder), inRoot(folder, wasmName)];
  const flags = { rustcFlags: [...build.rustc, ...rustc], wasmOptFlags: [...build["wasm-opt"], ...wasmOpt] };
  return { outDir, outName, wasmName, wasmFile, profile, features, ...flags };
}

/** @typedef {ReturnType<typeof wasmBuild>} WasmBuild */

/** wasm-pack.toml, and the tool versions that Cargo's files decide. */
export const settings = {
  rustTarget: build["rust-target"],
  bindgenTarget: build["bindgen-target"],
  main: wasmBuild(build.main),
  cpu: wasmBuild(build.cpu),
  budgetKb: budget["gzipped-kb"],
  versions: {
    rust: tools.rust,
    leastRust: readToml("Cargo.toml").package["rust-version"],
    wasmPack: tools["wasm-pack"],
    wasmBindgen: readToml("Cargo.lock").package.find(({ name }) => name === "wasm-bindgen").version,
  },
};
