import assert from "node:assert/strict";
import { test } from "node:test";
import { writeFiles } from "../support/app.js";
import { compileErrors } from "../support/compilers.js";
import { createAppWithTools } from "../support/tools.js";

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
/** The set-ups differ in their standard libraries, so those are checked too. */
const ALL_LIBRARIES = { skipDefaultLibCheck: false };

for (const { compiler, lib, types, files } of SET_UPS) {
  for (const [moduleResolution, module] of Object.entries(RESOLUTIONS)) {
    test(`the types compile under ${compiler} with ${[...lib, ...types].join(", ")} and ${moduleResolution}`, () => {
      const options = { ...ALL_LIBRARIES, lib, types, module, moduleResolution };
      assert.deepEqual(compileErrors(app, compiler, [...files, "cpu.ts", "gemm.ts", "plain-text.ts"], options), []);
    });
  }
}

test("a CommonJS file and an ES module see the same classes, also where require cannot load an ES module", () => {
  writeFiles(app, {
    "make.cts": `import sluice = require("sluice-gpu");
      import backends = require("sluice-gpu/cpu");
      export = async () => (await sluice.createRuntime({ backend: backends.cpu() })).from([1]);`,
    "use.mts": `import type { DeviceBuffer } from "sluice-gpu";
      import make from "./make.cjs";
      export const buffer: DeviceBuffer = await make();`,
  });
  const options = { ...ALL_LIBRARIES, module: "node16", moduleResolution: "node16" };
  assert.deepEqual(compileErrors(app, "typescript-5", ["use.mts"], options), []);
});
