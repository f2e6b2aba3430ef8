import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Failure, outputOf, run, runNodeTool } from "../lib/command.js";
import { settings } from "../lib/settings.js";
import { setUpRust } from "../setup/rust.js";
import { setUpWasmBindgen } from "../setup/wasm-tools.js";
import { wrapGlue } from "./glue.js";
import { unlessCurrent } from "./step.js";

const { rustTarget, bindgenTarget } = settings;

/** Builds each wasm, its JS glue and its base64 module. @param {{ quick: boolean }} options */
export async function buildWasm({ quick }) {
  setUpRust();
  setUpWasmBindgen();
  for (const build of [settings.main, settings.cpu]) {
    const { outDir, outName, wasmFile } = build;
    const compiled = compile(build, quick);
    await unlessCurrent({ name: build.wasmName, inputs: [compiled], outputs: [wasmFile] }, async () => {
      rmSync(outDir, { recursive: true, force: true });
      const output = ["--target", bindgenTarget, "--out-dir", outDir, "--out-name", outName];
      run("wasm-bindgen", [compiled, ...output, "--omit-default-module-path"]);
      if (!quick) runNodeTool("wasm-opt", [wasmFile, ...build.wasmOptFlags, "--output", wasmFile]);
      await wrapGlue(build);
      writeFileSync(join(outDir, "base64.js"), `export default "${readFileSync(wasmFile, "base64")}";\n`);
      writeFileSync(join(outDir, "base64.d.ts"), "declare const base64: string;\nexport default base64;\n");
    });
  }
}

/** @param {import("../lib/settings.js").WasmBuild} build @param {boolean} quick @returns {string} rustc's output */
function compile(build, quick) {
  const metadata = cargoMetadata();
  // A quick build has a profile of its own, so that quick and full builds do not evict each other's objects.
  const profile = quick ? `quick-${build.profile}` : build.profile;
  const changes = quick ? [`inherits="${build.profile}"`, 'lto="off"', "codegen-units=16", "incremental=true"] : [];
  const profileFlags = ["--profile", profile, ...changes.flatMap((it) => ["--config", `profile.${profile}.${it}`])];
  const features = ["--no-default-features", "--features", build.features.join(",")];
  // Cargo skips LTO, without a word, for a crate that is also built as an rlib.
  const target = ["--lib", "--crate-type", "cdylib", "--target", rustTarget];
  run("cargo", ["rustc", ...target, ...features, ...profileFlags, "--", ...build.rustcFlags], {
    env: { ...process.env, CARGO_ENCODED_RUSTFLAGS: pathRemapping(metadata).join("\x1f") },
  });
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
