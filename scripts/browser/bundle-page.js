import { copyFileSync, existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import * as esbuild from "esbuild";
import { Failure } from "../lib/command.js";
import { inRoot, root } from "../lib/paths.js";
import { settings } from "../lib/settings.js";

/** Both names lead to one module, so that the hooks see the runtimes that the page makes. @type {esbuild.Plugin} */
const testingBuild = {
  name: "testing-build",
  setup(build) {
    build.onResolve({ filter: /^sluice-gpu(\/testing)?$/ }, () => ({ path: "./sluice.js", external: true }));
    build.onResolve({ filter: /^sluice-gpu\/cpu$/ }, () => ({ path: "./sluice-cpu.js", external: true }));
  },
};

/**
 * Makes a flat folder that any static server can serve: the entry points under their own names, and Sluice's
 * testing build as `sluice.js`, with `sluice-cpu.js` beside it.
 * @param {string} folder @param {string} html becomes index.html @param {esbuild.BuildOptions} options
 */
export async function bundlePage(folder, html, options) {
  if (!existsSync(inRoot("build/testing/index.js")))
    throw new Failure("Sluice is not built: run `npm run build` first");
  rmSync(folder, { recursive: true, force: true });
  await esbuild
    .build({
      absWorkingDir: root,
      entryNames: "[name]",
      outdir: folder,
      bundle: true,
      splitting: true,
      format: "esm",
      target: "es2022",
      plugins: [testingBuild],
      ...options,
    })
    .catch(() => {
      throw new Failure(`could not bundle ${html}`);
    });
  copyFileSync(inRoot(html), join(folder, "index.html"));
  copyFileSync(inRoot("build/testing/index.js"), join(folder, "sluice.js"));
  copyFileSync(inRoot("dist/cpu.js"), join(folder, "sluice-cpu.js"));
  for (const { wasmFile, wasmName } of [settings.main, settings.cpu]) copyFileSync(wasmFile, join(folder, wasmName));
}
