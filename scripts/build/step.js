import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { announce } from "../lib/command.js";
import { filesUnder } from "../lib/files.js";
import { inRoot } from "../lib/paths.js";

/** A change to any of these may change every output. */
const recipe = [...filesUnder(inRoot("scripts/build")), inRoot("wasm-pack.toml"), inRoot("package-lock.json")];

/**
 * Runs `make` unless its outputs exist and were made from the same inputs.
 * @param {{ name: string, inputs: string[], outputs: string[] }} step
 * @param {() => unknown} make
 */
export async function unlessCurrent({ name, inputs, outputs }, make) {
  const hash = createHash("sha256");
  for (const file of [...recipe, ...inputs]) hash.update(file).update(readFileSync(file));
  const digest = hash.digest("hex");
  const stamp = inRoot("build/stamps", name);
  if ([stamp, ...outputs].every(existsSync) && readFileSync(stamp, "utf8") === digest) return;

  announce(name);
  rmSync(stamp, { force: true });
  await make();
  mkdirSync(dirname(stamp), { recursive: true });
  writeFileSync(stamp, digest);
}
