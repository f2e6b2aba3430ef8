import assert from "node:assert/strict";
import { test } from "node:test";
import { inRoot } from "../../scripts/lib/paths.js";
import { createApp, runIn } from "../package/support/app.js";
import { releases } from "./releases.js";

const compilerOptions = {
  strict: true,
  exactOptionalPropertyTypes: true,
  verbatimModuleSyntax: true,
  // A library that exports one of Sluice's methods must be able to name its type.
  declaration: true,
  emitDeclarationOnly: true,
  outDir: "declared",
  skipDefaultLibCheck: true,
  target: "es2022",
  module: "nodenext",
  lib: ["es2022", "dom"],
  types: [inRoot("node_modules/@webgpu/types")],
};

for (const { version, folder, names } of releases) {
  test(`TypeScript that was written for ${version} compiles`, () => {
    const reexport = (entry) => `export type { ${[...names.exports, ...names.types].join(", ")} } from "${entry}";`;
    const files = {
      "tsconfig.json": JSON.stringify({ compilerOptions }),
      "main-entry.ts": reexport("sluice-gpu"),
      "inline-entry.ts": reexport("sluice-gpu/inline"),
    };
    const app = createApp({ copyOf: `${folder}/types`, files });
    assert.equal(runIn(app, process.execPath, [inRoot("node_modules/typescript/bin/tsc")]).stdout, "");
  });
}
