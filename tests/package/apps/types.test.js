import assert from "node:assert/strict";
import { test } from "node:test";
import { runIn, writeFiles } from "../support/app.js";
import { createAppWithTools, toolPath } from "../support/tools.js";

const app = createAppWithTools({ copyOf: "tests/package/fixtures/types" });

/** webgpu.ts needs WebGPU's declarations from somewhere. */
const SET_UPS = [
  { compiler: "typescript-5", lib: ["es2022", "dom"], types: [], files: ["usage.ts"] },
  { compiler: "typescript-5", lib: ["es2022", "dom"], types: ["@webgpu/types"], files: ["usage.ts", "webgpu.ts"] },
  { compiler: "typescript-5", lib: ["es2022"], types: ["node"], files: ["usage.ts"] },
  { compiler: "typescript-7", lib: ["es2022", "dom"], types: [], files: ["usage.ts", "webgpu.ts"] },
  { compiler: "typescript-7", lib: ["es2022", "webworker"], types: [], files: ["usage.ts", "webgpu.ts"] },
];
const RESOLUTIONS = { bundler: "esnext", nodenext: "nodenext" };
const STRICT = { strict: true, exactOptionalPropertyTypes: true, verbatimModuleSyntax: true, skipLibCheck: false };

for (const { compiler, lib, types, files } of SET_UPS) {
  for (const [moduleResolution, module] of Object.entries(RESOLUTIONS)) {
    test(`the types compile under ${compiler} with ${[...lib, ...types].join(", ")} and ${moduleResolution}`, () => {
      const compilerOptions = { ...STRICT, target: "es2022", noEmit: true, lib, types, module, moduleResolution };
      writeFiles(app, { "tsconfig.json": JSON.stringify({ compilerOptions, files }) });
      assert.equal(runIn(app, process.execPath, [toolPath(`${compiler}/bin/tsc`)]).stdout, "");
    });
  }
}
