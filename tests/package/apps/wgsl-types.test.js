// The types of imported `.wgsl` files, held against the runtime: each program is compiled, and also run.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import * as esbuild from "esbuild";
import { sluiceGpu } from "../support/command.js";
import { COMPILERS, compileErrors } from "../support/compilers.js";
import { randomValues } from "../support/random-values.js";
import { createAppWithTools } from "../support/tools.js";

const { wgsl, cases } = randomValues(1, 80);
const RANDOM_OPENING = `import { gpu, grid } from "./given.js"; import source from "./random.wgsl"; export const calls = [`;
const callOf = ({ binding, literal }) =>
  `() => gpu.module(source).kernel("use_${binding}").launch({ ${binding}: ${literal} }, grid),`;

const app = createAppWithTools({
  copyOf: "tests/package/fixtures/wgsl-types",
  files: { "random.wgsl": wgsl, "random.ts": [RANDOM_OPENING, ...cases.map(callOf), "];"].join("\n") },
});
assert.equal(sluiceGpu(app, "types", ".").status, 0);

async function run(name) {
  const outfile = join(app, `out/${name}.js`);
  const options = { bundle: true, format: "esm", packages: "external", loader: { ".wgsl": "text" }, tsconfigRaw: {} };
  await esbuild.build({ ...options, entryPoints: [join(app, `${name}.ts`)], outfile });
  return import(pathToFileURL(outfile));
}

function throws(call) {
  try {
    call();
    return false;
  } catch {
    return true;
  }
}

const { mistakes } = await run("mistakes");
const { calls } = await run("random");

test("the runtime takes what the types accept, and gives what they say", async () => {
  assert.deepEqual((await run("accepted")).results, {
    position: [1, 2, 3],
    columns: Array(2).fill([0, 0, 0]),
    shone: [1.5 * (3 + 2 + 4) + 1],
    size: [1, 2, 4],
  });
});

test("the runtime refuses each mistake", () => {
  for (const [, call] of mistakes) assert.ok(throws(call), String(call));
});

for (const compiler of COMPILERS) {
  // TypeScript 7 has WebGPU in lib.dom.
  const webgpu = { types: compiler === "typescript-5" ? ["@webgpu/types"] : [] };

  test(`${compiler} accepts every form of an argument, and can declare what an app exports`, () => {
    const emitting = { ...webgpu, noEmit: false, declaration: true, emitDeclarationOnly: true, outDir: "declared" };
    assert.deepEqual(compileErrors(app, compiler, ["accepted.ts", "raw-objects.ts"], emitting), []);
    assert.deepEqual(compileErrors(app, compiler, ["accepted.ts"], { lib: ["es2022"], types: ["node"] }), []);
  });

  test(`${compiler} refuses each mistake, and names the field`, () => {
    const lines = readFileSync(join(app, "mistakes.ts"), "utf8").split("\n");
    const firstLine = lines.findIndex((line) => line.startsWith("export const mistakes")) + 2;
    const errors = compileErrors(app, compiler, ["mistakes.ts"], webgpu);
    assert.deepEqual(
      errors.map(({ file, line }) => `${file}:${line}`),
      mistakes.map((_, place) => `mistakes.ts:${firstLine + place}`),
    );
    assert.deepEqual(
      errors.filter(({ message }, place) => !message.includes(mistakes[place][0])),
      [],
    );
  });

  test(`${compiler} and the runtime refuse the same literals, for random types`, () => {
    const refused = new Set(compileErrors(app, compiler, ["random.ts"]).map(({ line }) => cases[line - 2]));
    const thrown = cases.filter((_, place) => throws(calls[place]));
    assert.deepEqual([...refused], thrown);
    assert.ok(thrown.length > 30 && thrown.length < 80, `${thrown.length} of ${cases.length}`);
  });
}
