// What an editor shows for an imported `.wgsl` file. Editors get it from TypeScript's language service.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import ts from "typescript";
import { createApp } from "./support/app.js";
import { sluiceGpu } from "./support/command.js";

const PROGRAM = `
  import type { Runtime, StandInOf } from "sluice-gpu";
  import scene, { type Light } from "./scene.wgsl";
  import type { Größe, string as Text } from "./awkward.wgsl";
  declare const gpu: Runtime, size: Größe, text: Text;
  const shine = gpu.module(scene).kernel("shine", { constants: { GAIN: 2 } });
  const light: Light = shine.bindings.light.unpack(shine.bindings.wind.pack([1, 2, 3]));
  shine.launch({ wind: [1, 2, 3], light: { position: [1, 2, 3], count: light.count }, offset: 1 }, { threads: 1 });
  const standIn: StandInOf<typeof scene, "shine"> = (args) => void args.wind;
  shine.launch({ /* here */ }, { threads: 1 });`;

const app = createApp({ copyOf: "tests/package/fixtures/wgsl-types", files: { "program.ts": PROGRAM } });
assert.equal(sluiceGpu(app, "types", ".").status, 0);

const file = join(app, "program.ts");
const service = ts.createLanguageService({
  getCompilationSettings: () => ({ strict: true, target: ts.ScriptTarget.ES2022, module: ts.ModuleKind.Preserve }),
  getScriptFileNames: () => [file],
  getScriptVersion: () => "1",
  getScriptSnapshot: (name) => ts.ScriptSnapshot.fromString(ts.sys.readFile(name)),
  getCurrentDirectory: () => app,
  getDefaultLibFileName: ts.getDefaultLibFilePath,
  readFile: ts.sys.readFile,
  fileExists: ts.sys.fileExists,
});

function commentAt(words) {
  const { documentation, tags } = service.getQuickInfoAtPosition(file, PROGRAM.indexOf(words));
  assert.equal(tags, undefined);
  return ts.displayPartsToString(documentation);
}

test("a comment in WGSL shows on its argument, member, override, binding and struct", () => {
  assert.equal(commentAt("wind: [1"), "Blows everything along.");
  assert.equal(commentAt("wind.pack"), "Blows everything along.");
  assert.equal(commentAt("wind;"), "Blows everything along.");
  assert.equal(commentAt("offset: 1"), "Is added to everything.");
  assert.equal(commentAt("position: ["), "Where it is, in metres.");
  assert.equal(commentAt("count }"), "How many bulbs it has.");
  assert.equal(commentAt("GAIN"), "How much brighter it gets.");
  assert.equal(commentAt("Light = "), "A source of light.");
});

test("the import shows the comments of the file and of its entry points", () => {
  assert.match(
    commentAt("scene)"),
    /^Every kind of binding\.\n\nEntry point `shine`\.\nAdds up the wind and the light/,
  );
});

test("a comment stays text", () => {
  assert.equal(commentAt("Größe, text"), "*\\/ export const injected = ; /*\n\\@ts-expect-error");
  assert.equal(commentAt("Text;"), '\\@deprecated **\\/ "quotes" `@backticks *\\/` \\');
});

test("the arguments that an entry point needs are offered first", () => {
  const { entries } = service.getCompletionsAtPosition(file, PROGRAM.indexOf("/* here"), {});
  const needed = entries.filter(({ kindModifiers }) => !kindModifiers.includes("optional")).map(({ name }) => name);
  assert.deepEqual(needed.sort(), ["light", "offset", "output", "wind"]);
});
