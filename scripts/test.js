// npm test [-- STEP...]: builds, then runs the named steps, or all but the optional ones.
import { parseArgs } from "node:util";
import { Failure, main, run } from "./lib/command.js";
import { filesUnder } from "./lib/files.js";
import { inRoot } from "./lib/paths.js";
import { runAll } from "./lib/steps.js";
import { installNodeModules } from "./setup/node-modules.js";

/** These compile hundreds of kernels, which takes SwiftShader minutes. The `cpu` step tries the same kernels in seconds. */
const SLOW_TO_COMPILE = "gemm-configs,gemm-suites,primitives,sort";

/** GEMM's tiled kernels take long to compile and have the same text on every device, so they are not each tried again. */
const COMPATIBILITY_TESTS = [
  "--files",
  "elementwise,reduce,scan,sort,primitives,fft,gemm,gemm-configs",
  "--grep",
  '^(?!.*"tiled")',
];

/** @param {string[]} args */
const node = (...args) => run(process.execPath, args);

/** @param {string} folder @param {string[]} flags */
function nodeTests(folder, ...flags) {
  const files = filesUnder(inRoot(folder), /\.test\.js$/, { recursive: false });
  if (files.length === 0) throw new Failure(`no tests in ${folder}`);
  node("--test", "--test-reporter=spec", ...flags, ...files);
}

/** @type {Record<string, () => unknown>} */
const steps = {
  lint: () => node("scripts/lint.js"),
  cargo: () => run("cargo", ["test", "--quiet"]),
  wasm: async () => (await import("./browser/wasm-pack-test.js")).wasmPackTest(),
  node: () => nodeTests("tests/node"),
  cpu: () => nodeTests("tests/cpu"),
  chromium: () => node("scripts/test-browser.js", "--without", SLOW_TO_COMPILE),
  foreign: () => node("scripts/test-browser.js", "--foreign"),
  www: () => nodeTests("tests/www"),
  package: () => nodeTests("tests/package"),
  examples: () => nodeTests("tests/examples"),
  docs: () => nodeTests("tests/docs"),
  release: () => nodeTests("tests/release"),
};

/** CI runs these too. @type {typeof steps} */
const optionalSteps = {
  builtins: () => node("scripts/test-browser.js", "--files", SLOW_TO_COMPILE),
  compatibility: () => node("scripts/test-browser.js", "--compatibility", ...COMPATIBILITY_TESTS),
  firefox: () => node("scripts/test-browser.js", "--firefox"),
  // One at a time, because the first installs the tools that they share.
  apps: () => nodeTests("tests/package/apps", "--test-concurrency=1"),
  // It downloads 91 MB from the model hub, once.
  model: () => nodeTests("tests/model"),
};

await main(async () => {
  const known = { ...steps, ...optionalSteps };
  const { positionals } = parseArgs({ allowPositionals: true });
  const unknown = positionals.find((name) => !Object.hasOwn(known, name));
  if (unknown) throw new Failure(`no step "${unknown}"; the steps are ${Object.keys(known).join(", ")}`);

  installNodeModules();
  const { build } = await import("./build/index.js");
  await build();
  const chosen = positionals.length > 0 ? positionals : Object.keys(steps);
  await runAll(chosen.map((name) => [name, known[name]]));
  if (positionals.length === 0)
    console.log(`Not run: ${Object.keys(optionalSteps).join(", ")}. Name them to run them.`);
});
