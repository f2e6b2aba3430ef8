import { existsSync } from "node:fs";
import { run } from "./command.js";
import { inRoot } from "./paths.js";

/** Formats the crate, and fuzz/, which is a workspace of its own. @param {string[]} args */
export function rustfmt(args) {
  for (const manifest of ["Cargo.toml", "fuzz/Cargo.toml"].filter((path) => existsSync(inRoot(path)))) {
    run("cargo", ["fmt", "--manifest-path", manifest, ...args]);
  }
}
