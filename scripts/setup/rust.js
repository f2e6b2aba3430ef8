// Each function leaves its tools on this process's PATH, and installs them into the user's cache if need be.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { announce, Failure, findOnPath, outputOf, prependToPath } from "../lib/command.js";
import { inCache } from "../lib/paths.js";
import { settings } from "../lib/settings.js";
import { SHOWING_PROGRESS, viaConda } from "./installers.js";

const RUSTUP_TIMEOUT_MS = 120_000;
const { rustTarget, versions } = settings;

/** Rust with the wasm target, which is all that a build needs. */
export function setUpRust() {
  provideRust("Rust with the wasm target", canBuild, [["target", "add", rustTarget]]);
}

/** The same, with rustfmt and Clippy. */
export function setUpRustLinters() {
  const canLint = () => canBuild() && ["fmt", "clippy"].every((tool) => outputOf("cargo", [tool, "--version"]));
  provideRust("Rust with the wasm target, rustfmt and Clippy", canLint, [
    ["target", "add", rustTarget],
    ["component", "add", "rustfmt", "clippy"],
  ]);
}

function canBuild() {
  const version = outputOf("rustc", ["--version"])?.split(" ")[1] ?? "";
  const isRecent = version.localeCompare(versions.leastRust, "en", { numeric: true }) >= 0;
  return isRecent && existsSync(outputOf("rustc", ["--print", "target-libdir", "--target", rustTarget]) ?? "");
}

/**
 * Prefers the machine's own Rust, completed by rustup, to conda-forge's.
 * @param {string} name @param {() => boolean} isUsable @param {string[][]} rustupCommands
 */
function provideRust(name, isUsable, rustupCommands) {
  if (isUsable()) return;
  const prefix = inCache(`rust-${versions.rust}`);
  // Where an earlier set-up had to use conda-forge, rustup would only fail again, and slowly.
  if (findOnPath("rustup") && !existsSync(join(prefix, "bin/rustc"))) {
    for (const args of rustupCommands) {
      announce(`rustup ${args.join(" ")}`);
      outputOf("rustup", args, { ...SHOWING_PROGRESS, timeout: RUSTUP_TIMEOUT_MS });
    }
    if (isUsable()) return;
  }

  prependToPath(join(prefix, "bin"));
  if (isUsable()) return;
  viaConda(prefix, [`rust=${versions.rust}`, `rust-std-${rustTarget}=${versions.rust}`]);
  if (isUsable()) return;

  const commands = rustupCommands.map((args) => `\`rustup ${args.join(" ")}\``).join(" and ");
  throw new Failure(
    `${name} is missing, and could not be installed. Install Rust ${versions.leastRust} or later with rustup, ` +
      `then run ${commands}. Or install micromamba, and run this again.`,
  );
}
