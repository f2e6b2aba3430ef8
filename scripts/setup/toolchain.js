// Each function leaves its tool on this process's PATH, and installs it into the user's cache if need be.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { announce, Failure, findOnPath, outputOf, prependToPath } from "../lib/command.js";
import { inCache } from "../lib/paths.js";
import { settings } from "../lib/settings.js";

const RUSTUP_TIMEOUT_MS = 120_000;
const { rustTarget, versions } = settings;
/** @type {import("../lib/command.js").Options} */
const showingProgress = { stdio: ["ignore", process.stderr, process.stderr] };

/** Rust with the wasm target, rustfmt and clippy. */
export function setUpRust() {
  const prefix = inCache(`rust-${versions.rust}`);
  const packages = [`rust=${versions.rust}`, `rust-std-${rustTarget}=${versions.rust}`];
  const hint =
    `Install Rust ${versions.leastRust} or later with rustup, then run \`rustup target add ${rustTarget}\` and ` +
    "`rustup component add rustfmt clippy`. Or install micromamba, and run this again.";
  provide("Rust with the wasm target", rustIsComplete, prefix, [viaRustup, () => viaConda(prefix, packages)], hint);
}

/** The program must have exactly the version of the crate. */
export function setUpWasmBindgen() {
  const version = versions.wasmBindgen;
  const prefix = inCache(`wasm-bindgen-${version}`);
  const isUsable = () => outputOf("wasm-bindgen", ["--version"])?.split(" ")[1] === version;
  const hint = `Run \`cargo install wasm-bindgen-cli --version ${version}\`.`;
  provide(`wasm-bindgen ${version}`, isUsable, prefix, [() => viaCargo(prefix, "wasm-bindgen-cli", version)], hint);
}

/** Only the Rust tests in the browser need it, and any version runs them. */
export function setUpWasmPack() {
  const version = versions.wasmPack;
  const prefix = inCache(`wasm-pack-${version}`);
  const isUsable = () => outputOf("wasm-pack", ["--version"]) !== undefined;
  const installers = [() => viaConda(prefix, [`wasm-pack=${version}`]), () => viaCargo(prefix, "wasm-pack", version)];
  provide("wasm-pack", isUsable, prefix, installers, `Run \`cargo install wasm-pack --version ${version}\`.`);
}

/**
 * Tries what is on PATH, then an earlier install, then each installer in turn.
 * @param {string} name @param {() => boolean} isUsable @param {string} prefix
 * @param {(() => void)[]} installers @param {string} hint
 */
function provide(name, isUsable, prefix, installers, hint) {
  if (isUsable()) return;
  prependToPath(join(prefix, "bin"));
  if (isUsable()) return;
  for (const install of installers) {
    install();
    if (isUsable()) return;
  }
  throw new Failure(`${name} is missing, and could not be installed. ${hint}`);
}

function rustIsComplete() {
  const libraries = outputOf("rustc", ["--print", "target-libdir", "--target", rustTarget]);
  const has = (/** @type {string} */ tool) => outputOf("cargo", [tool, "--version"]) !== undefined;
  const version = outputOf("rustc", ["--version"])?.split(" ")[1] ?? "";
  const isRecent = version.localeCompare(versions.leastRust, "en", { numeric: true }) >= 0;
  return isRecent && existsSync(libraries ?? "") && has("fmt") && has("clippy");
}

function viaRustup() {
  if (!findOnPath("rustup")) return;
  announce(`adding ${rustTarget}, rustfmt and clippy with rustup`);
  const options = { ...showingProgress, timeout: RUSTUP_TIMEOUT_MS };
  if (outputOf("rustup", ["target", "add", rustTarget], options) === undefined) return;
  outputOf("rustup", ["component", "add", "rustfmt", "clippy"], options);
}

/** @param {string} prefix @param {string[]} packages */
function viaConda(prefix, packages) {
  if (!findOnPath("micromamba")) return;
  announce(`installing ${packages.join(" ")} from conda-forge into ${prefix}`);
  const channel = ["--override-channels", "--channel", "conda-forge"];
  outputOf("micromamba", ["create", "--yes", "--quiet", "--prefix", prefix, ...channel, ...packages], showingProgress);
}

/** @param {string} prefix @param {string} crate @param {string} version */
function viaCargo(prefix, crate, version) {
  announce(`building ${crate} ${version} into ${prefix} (once; it takes a few minutes)`);
  outputOf("cargo", ["install", crate, "--version", version, "--root", prefix], showingProgress);
}
