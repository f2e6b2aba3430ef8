// What is in the tarball.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join, relative } from "node:path";
import { test } from "node:test";
import * as esbuild from "esbuild";
import { filesUnder } from "../../scripts/lib/files.js";
import { root } from "../../scripts/lib/paths.js";
import { deadLinksOf } from "../docs/support/links.js";
import { createApp, DIST, runIn } from "./support/app.js";

/** What Safari 26 runs, in wasm-opt's words. */
const SAFARI_WASM_FEATURES = [
  "bulk-memory",
  "bulk-memory-opt",
  "call-indirect-overlong",
  "multivalue",
  "mutable-globals",
  "nontrapping-float-to-int",
  "reference-types",
  "sign-ext",
  "simd",
];

const SCRIPTS = ["cpu.cjs", "cpu.js", "index.js", "inline.cjs", "inline.js"];
const TOOLS = ["command.js", "vite.js"];
const WASM_FILES = ["sluice_bg.wasm", "sluice_cpu_bg.wasm"];

const app = createApp();
const dist = join(app, DIST);
const names = filesUnder(dist).map((path) => relative(dist, path));
/** @param {string} name */
const textOf = (name) => readFileSync(join(dist, name), "latin1");

test("the package is three entries, two CommonJS builds, two tools, two wasm files and types, and depends on nothing", () => {
  const code = names.filter((name) => !/^types\/|\.d\.c?ts$|LICENSE$/.test(name));
  assert.deepEqual(code.sort(), [...SCRIPTS, ...TOOLS, ...WASM_FILES].sort());
  for (const name of ["cpu.d.ts", "cpu.d.cts"]) assert.ok(names.includes(name), name);
  const installed = readdirSync(join(app, "node_modules")).filter((name) => !name.startsWith("."));
  assert.deepEqual(installed, ["sluice-gpu"]);
});

test("the README and the pages that it leads to have no dead links", () => {
  const pages = filesUnder(join(dist, ".."), /\.md$/);
  assert.ok(pages.includes(join(dist, "../README.md")));
  for (const page of pages) assert.deepEqual(deadLinksOf(page), [], page);
});

test("nothing makes code from strings", () => {
  for (const name of SCRIPTS) {
    // The glue describes a function as the text `Function(name)`.
    assert.equal(/(?<![\w`-])(eval|Function)\s*\(/.exec(textOf(name))?.[0], undefined, name);
  }
});

test("no file names the machine that built it, or an import that only the checkout resolves", () => {
  for (const name of names) {
    for (const text of [root, join(homedir(), ".c"), 'from "#'])
      assert.ok(!textOf(name).includes(text), `${name}: ${text}`);
  }
});

test("the syntax needs no lowering for Safari 26", async () => {
  for (const name of ["index.js", "cpu.js"]) {
    const compiledFor = async (target) => (await esbuild.transform(textOf(name), { target })).code;
    assert.ok((await compiledFor("safari26")) === (await compiledFor("esnext")), name);
  }
});

test("the wasm uses only features that Safari 26 has", () => {
  const allowed = SAFARI_WASM_FEATURES.map((feature) => `--enable-${feature}`);
  const wasmOpt = join(root, "node_modules/.bin/wasm-opt");
  for (const name of WASM_FILES) {
    const { stdout } = runIn(dist, wasmOpt, [name, "--mvp-features", ...allowed, "--print-features"]);
    // It validates against these flags, and adds what the module itself declares.
    assert.deepEqual(stdout.trim().split("\n").sort(), allowed, name);
  }
});

test("a panic can name its source file", () => {
  assert.match(textOf("sluice_bg.wasm"), /src\/runtime\/\w+\.rs/);
});

test("an app that imports only `bucket` bundles no loader", async () => {
  const stdin = { contents: 'export { bucket } from "sluice-gpu";', resolveDir: app };
  const { outputFiles } = await esbuild.build({ stdin, bundle: true, format: "esm", write: false });
  assert.ok(!outputFiles[0].text.includes("sluice_bg.wasm"));
});

test("an app that does not import the CPU backend bundles none of it", async () => {
  for (const entry of ["sluice-gpu", "sluice-gpu/inline"]) {
    const stdin = { contents: `export * from "${entry}";`, resolveDir: app };
    const options = { stdin, absWorkingDir: app, bundle: true, metafile: true };
    const { metafile, outputFiles } = await esbuild.build({ ...options, format: "esm", write: false });
    assert.ok(!Object.keys(metafile.inputs).includes(`${DIST}/cpu.js`), entry);
    assert.ok(!outputFiles[0].text.includes("sluice_cpu_bg.wasm"), entry);
  }
});

test("the CPU backend's entry exports `cpu` alone, and has no second copy of the runtime", async () => {
  const stdin = { contents: 'export * from "sluice-gpu/cpu";', resolveDir: app };
  const built = await esbuild.build({ stdin, bundle: true, format: "esm", write: false, metafile: true });
  assert.deepEqual(Object.values(built.metafile.outputs)[0].exports, ["cpu"]);
  assert.ok(!built.outputFiles[0].text.includes("sluice_bg.wasm"));
});
