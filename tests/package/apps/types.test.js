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
      writeFiles(app, {
        "tsconfig.json": JSON.stringify({ compilerOptions, files: [...files, "cpu.ts", "gemm.ts", "plain-text.ts"] }),
      });
      assert.equal(runIn(app, process.execPath, [toolPath(`${compiler}/bin/tsc`)]).stdout, "");
    });
  }
}

test("a CommonJS file and an ES module see the same classes, also where require cannot load an ES module", () => {
  const compilerOptions = { ...STRICT, target: "es2022", noEmit: true, types: [], module: "node16" };
  writeFiles(app, {
    "make.cts": `import sluice = require("sluice-gpu");
      import backends = require("sluice-gpu/cpu");
      export = async () => (await sluice.createRuntime({ backend: backends.cpu() })).from([1]);`,
    "use.mts": `import type { DeviceBuffer } from "sluice-gpu";
      import make from "./make.cjs";
      export const buffer: DeviceBuffer = await make();`,
    "tsconfig.json": JSON.stringify({ compilerOptions, files: ["use.mts"] }),
  });
  assert.equal(runIn(app, process.execPath, [toolPath("typescript-5/bin/tsc")]).stdout, "");
});
