import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Failure, outputOf, run, runNodeTool } from "../lib/command.js";
import { settings } from "../lib/settings.js";
import { setUpRust } from "../setup/rust.js";
import { setUpWasmBindgen } from "../setup/wasm-tools.js";
import { wrapGlue } from "./glue.js";
import { unlessCurrent } from "./step.js";

const { rustTarget, bindgenTarget, outDir, outName } = settings;

export const wasmFile = join(outDir, settings.wasmName);

/** A profile of its own, so that quick and full builds do not evict each other's objects. */
const QUICK_PROFILE = ['inherits="release"', 'lto="off"', "codegen-units=16", "incremental=true"];
const QUICK_FLAGS = QUICK_PROFILE.flatMap((setting) => ["--config", `profile.quick.${setting}`]);

/** Builds the wasm, its JS glue and its base64 module. @param {{ quick: boolean }} options */
export async function buildWasm({ quick }) {
  setUpRust();
  setUpWasmBindgen();
  const compiled = compile(quick);
  await unlessCurrent({ name: "wasm", inputs: [compiled], outputs: [wasmFile] }, async () => {
    rmSync(outDir, { recursive: true, force: true });
    const output = ["--target", bindgenTarget, "--out-dir", outDir, "--out-name", outName];
    run("wasm-bindgen", [compiled, ...output, "--omit-default-module-path"]);
    if (!quick) runNodeTool("wasm-opt", [wasmFile, ...settings.wasmOptFlags, "--output", wasmFile]);
    await wrapGlue();
    writeFileSync(join(outDir, "base64.js"), `export default "${readFileSync(wasmFile, "base64")}";\n`);
    writeFileSync(join(outDir, "base64.d.ts"), "declare const base64: string;\nexport default base64;\n");
  });
}

/** @param {boolean} quick @returns {string} the path of rustc's output */
function compile(quick) {
  const metadata = cargoMetadata();
  const profile = quick ? "quick" : "release";
  // Cargo skips LTO, without a word, for a crate that is also built as an rlib.
  const target = ["--lib", "--crate-type", "cdylib", "--target", rustTarget];
  run(
    "cargo",
    ["rustc", ...target, "--profile", profile, ...(quick ? QUICK_FLAGS : []), "--", ...settings.rustcFlags],
    {
      env: { ...process.env, CARGO_ENCODED_RUSTFLAGS: pathRemapping(metadata).join("\x1f") },
    },
  );
  const crate = metadata.packages.find(({ id }) => id === metadata.resolve.root);
  return join(metadata.target_directory, rustTarget, profile, `${crate.name}.wasm`);
}

function cargoMetadata() {
  const args = ["metadata", "--format-version", "1", "--filter-platform", rustTarget];
  const json = outputOf("cargo", args, { stdio: ["ignore", "pipe", "inherit"] });
  if (json === undefined) throw new Failure("`cargo metadata` failed");
  return JSON.parse(json);
}

/**
 * Panic messages name source files. These flags keep the builder's folders out of them. Cargo already names this
 * crate's own files relative to the checkout, so the flags are the same in every checkout.
 * @param {{ packages: { source: string | null, manifest_path: string }[] }} metadata
 */
function pathRemapping({ packages }) {
  const downloaded = packages.filter(({ source }) => source !== null);
  const crateFolders = new Set(downloaded.map(({ manifest_path }) => dirname(dirname(manifest_path))));
  return [
    `${outputOf("rustc", ["--print", "sysroot"])}=rust`,
    ...[...crateFolders].map((folder) => `${folder}=crates`),
  ].map((mapping) => `--remap-path-prefix=${mapping}`);
}
