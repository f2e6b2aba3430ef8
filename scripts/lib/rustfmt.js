import { run } from "./command.js";

/** Formats the crate, and fuzz/, which is a workspace of its own. @param {string[]} args */
export function rustfmt(args) {
  for (const manifest of ["Cargo.toml", "fuzz/Cargo.toml"]) {
    run("cargo", ["fmt", "--manifest-path", manifest, ...args]);
  }
}
