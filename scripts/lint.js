// npm run lint
import { existsSync } from "node:fs";
import { main, run, runNodeTool } from "./lib/command.js";
import { rustfmt } from "./lib/rustfmt.js";
import { runAll } from "./lib/steps.js";
import { installNodeModules } from "./setup/node-modules.js";

/** The playground's examples are left out, because the page only puts their text into its editor. */
const TYPED_WGSL = [
  "examples",
  ...["benchmark", "home", "images", "pool", "sound", "tuning"].map((view) => `www/src/${view}`),
];

/** @param {string[]} args */
const clippy = (...args) => run("cargo", ["clippy", "--quiet", "--all-targets", ...args, "--", "--deny", "warnings"]);

await main(async () => {
  installNodeModules();
  const { settings } = await import("./lib/settings.js");
  const { setUpRustLinters } = await import("./setup/rust.js");
  const { buildWasm } = await import("./build/wasm.js");
  const { buildPackage } = await import("./build/package.js");
  setUpRustLinters();
  // tsc needs the types of the glue.
  if (![settings.main, settings.cpu].every(({ wasmFile }) => existsSync(wasmFile))) await buildWasm({ quick: true });
  // The site is checked against the package's shipped types.
  await buildPackage();

  await runAll([
    ["rustfmt", () => rustfmt(["--check"])],
    ["clippy, native", () => clippy()],
    ["clippy, wasm", () => clippy("--target", settings.rustTarget)],
    ["clippy, the main wasm", () => clippy("--target", settings.rustTarget, "--no-default-features")],
    ["eslint", () => runNodeTool("eslint", ["--max-warnings", "0", "."])],
    ["prettier", () => runNodeTool("prettier", ["--check", "--log-level", "warn", "."])],
    ["tsc", () => runNodeTool("tsc", ["--project", "tsconfig.json"])],
    ["tsc, tools", () => runNodeTool("tsc", ["--project", "src/js/tools/tsconfig.json"])],
    ["WGSL declarations", () => run(process.execPath, ["dist/command.js", "types", "--check", ...TYPED_WGSL])],
    ["tsc, examples", () => runNodeTool("tsc", ["--project", "examples/tsconfig.json"])],
    ["tsc, www", () => runNodeTool("tsc", ["--project", "www/tsconfig.json"])],
  ]);
});
