import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import ts from "typescript";
import { Failure, runNodeTool } from "../lib/command.js";
import { filesUnder } from "../lib/files.js";
import { inRoot } from "../lib/paths.js";

/** The `outDir` of tsconfig.types.json. */
const emitted = inRoot("build/types");
const IMPORT = /(?:\bfrom |\bimport ?\(?)"([^"]+)"/g;
const ENTRIES = ["index", "inline", "cpu"];

/** Puts the package's declarations in `dist`. @param {string} dist */
export function buildTypes(dist) {
  rmSync(emitted, { recursive: true, force: true });
  runNodeTool("tsc", ["--project", "tsconfig.types.json"]);
  for (const stale of filesUnder(dist, /\.d\.c?ts$/)) rmSync(stale);
  copyPublicDeclarations(join(dist, "types"));

  // Code that imports the package and code that requires it must see the same classes, so they share one set of
  // declarations. That set is marked as CommonJS, which TypeScript lets both kinds of module refer to.
  writeFileSync(join(dist, "types/package.json"), '{ "type": "commonjs" }\n');
  for (const entry of ENTRIES) {
    for (const ending of ["d.ts", "d.cts"]) {
      writeFileSync(join(dist, `${entry}.${ending}`), `export * from "./types/${entry}.js";\n`);
    }
  }

  // The plugin is an ES module alone, and shares no type with the rest.
  const plugin = readFileSync(inRoot("src/js/tools/vite.ts"), "utf8");
  writeFileSync(join(dist, "vite.d.ts"), ts.transpileDeclaration(plugin, {}).outputText);
}

/** Copies the declarations that the entries lead to, and no others. @param {string} folder */
function copyPublicDeclarations(folder) {
  // A set visits what is added while it is being walked.
  const needed = new Set(ENTRIES.map((entry) => `${entry}.d.ts`));
  for (const name of needed) {
    const text = readFileSync(join(emitted, name), "utf8");
    for (const [, specifier] of text.replace(/\/\*.*?\*\//gs, "").matchAll(IMPORT)) {
      if (!specifier.startsWith(".")) {
        throw new Failure(`${name} refers to ${specifier}, which apps cannot resolve. Mark that use @internal.`);
      }
      needed.add(join(dirname(name), specifier.replace(/\.js$/, ".d.ts")));
    }
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
}
