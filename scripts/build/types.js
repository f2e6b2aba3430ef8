import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Failure, runNodeTool } from "../lib/command.js";
import { filesUnder } from "../lib/files.js";
import { inRoot } from "../lib/paths.js";

/** The `outDir` of tsconfig.types.json. */
const emitted = inRoot("build/types");
const IMPORT = /(?:\bfrom |\bimport ?\(?)"([^"]+)"/g;

/** Puts in `dist` the declarations that the two entries lead to, and no others. @param {string} dist */
export function buildTypes(dist) {
  rmSync(emitted, { recursive: true, force: true });
  runNodeTool("tsc", ["--project", "tsconfig.types.json"]);
  for (const stale of filesUnder(dist, /\.d\.ts$/)) rmSync(stale);

  // A set visits what is added while it is being walked.
  const needed = new Set(["index.d.ts", "inline.d.ts"]);
  for (const name of needed) {
    const text = readFileSync(join(emitted, name), "utf8");
    for (const [, specifier] of text.replace(/\/\*.*?\*\//gs, "").matchAll(IMPORT)) {
      if (!specifier.startsWith(".")) {
        throw new Failure(`${name} refers to ${specifier}, which apps cannot resolve. Mark that use @internal.`);
      }
      needed.add(join(dirname(name), specifier.replace(/\.js$/, ".d.ts")));
    }
    mkdirSync(dirname(join(dist, name)), { recursive: true });
    writeFileSync(join(dist, name), text);
  }
}
