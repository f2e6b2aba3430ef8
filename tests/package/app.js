// An app outside the checkout that has installed the packed package, as a user's would.
import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { runPage } from "../../scripts/browser/run-page.js";
import { run } from "../../scripts/lib/command.js";

const quiet = { stdio: ["ignore", "ignore", "inherit"] };

/**
 * Packs the last build, and installs the tarball in a new folder that is removed after the test.
 * @param {import("node:test").TestContext} test
 * @param {Record<string, string>} files the app's own files, by path
 * @returns {string} the app's folder
 */
export function createApp(test, files) {
  const folder = mkdtempSync(join(tmpdir(), "sluice-app-"));
  test.after(() => rmSync(folder, { recursive: true, force: true }));
  // Test files run side by side, so none of them may rebuild dist/.
  run("npm", ["pack", "--ignore-scripts", "--loglevel=error", "--pack-destination", folder], quiet);
  const [tarball] = readdirSync(folder);

  const manifest = JSON.stringify({ name: "app", private: true, type: "module" });
  for (const [path, text] of Object.entries({ "package.json": manifest, ...files })) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  run("npm", ["install", "--no-audit", "--no-fund", `./${tarball}`], { ...quiet, cwd: folder });
  return folder;
}

/**
 * The text of a module that launches a kernel and posts the result, or the error, for `reportOf`.
 * @param {string} specifier where it imports Sluice from
 */
export const saxpyProgram = (specifier) => `
import { createRuntime } from "${specifier}";

const wgsl = \`
  @group(0) @binding(0) var<uniform> a: f32;
  @group(0) @binding(1) var<storage, read> x: array<f32>;
  @group(0) @binding(2) var<storage, read_write> y: array<f32>;
  @compute @workgroup_size(64) fn saxpy(@builtin(global_invocation_id) id: vec3u) {
    if (id.x < arrayLength(&y)) { y[id.x] += a * x[id.x]; }
  }\`;

async function saxpy() {
  const gpu = await createRuntime();
  const x = gpu.from([1, 2, 3]), y = gpu.from([10, 20, 30]);
  gpu.kernel(wgsl).launch({ a: 2, x, y }, { threads: 3 });
  return [...(await y.read())];
}

saxpy()
  .catch(String)
  .then((report) => fetch("/log", { method: "POST", body: JSON.stringify(report) }))
  .then(() => fetch("/done", { method: "POST", body: "0" }));
`;

export const SAXPY_RESULT = [12, 24, 36];

/** Opens a page in Chromium, and gives the JSON that it posted. @param {string} folder @param {string} [page] */
export async function reportOf(folder, page) {
  let report;
  await runPage({ folder, page, silenceMs: 60_000, onLog: (text) => (report = JSON.parse(text)) });
  return report;
}
