import { copyFileSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import * as esbuild from "esbuild";
import { Failure, runNodeTool } from "../lib/command.js";
import { filesUnder } from "../lib/files.js";
import { inRoot, root } from "../lib/paths.js";
import { settings } from "../lib/settings.js";
import { unlessCurrent } from "./step.js";
import { wasmFile } from "./wasm.js";

const dist = inRoot("dist");
const testing = inRoot("build/testing");

/** Makes dist/, which is shipped, and build/testing/, the same API with internal hooks. */
export async function buildPackage() {
  const sources = [...filesUnder(inRoot("src"), /\.[jt]s$/), inRoot("tsconfig.json"), inRoot("tsconfig.types.json")];
  const glueTypes = join(settings.outDir, `${settings.outName}.d.ts`);
  await unlessCurrent({ name: "types", inputs: [...sources, glueTypes], outputs: [join(dist, "index.d.ts")] }, () => {
    for (const stale of filesUnder(dist, /\.d\.ts$/)) rmSync(stale);
    runNodeTool("tsc", ["--project", "tsconfig.types.json"]);
  });
  warnOfPrivateImports();

  const bundles = {
    index: join(dist, "index.js"),
    inline: join(dist, "inline.js"),
    testing: join(testing, "index.js"),
  };
  const inputs = [...sources, ...filesUnder(settings.outDir)];
  await unlessCurrent({ name: "bundles", inputs, outputs: Object.values(bundles) }, async () => {
    for (const [entry, outfile] of Object.entries(bundles)) await bundle(`src/js/face/${entry}.ts`, outfile);
    for (const folder of [dist, testing]) copyFileSync(wasmFile, join(folder, settings.wasmName));
  });
}

/**
 * Not minified: the comments inside `import(...)` are instructions to the app's bundler.
 * @param {string} entry @param {string} outfile
 */
async function bundle(entry, outfile) {
  const options = { absWorkingDir: root, entryPoints: [entry], outfile, tsconfig: "tsconfig.json" };
  await esbuild.build({ ...options, bundle: true, format: "esm", target: "es2022", external: ["node:*"] }).catch(() => {
    throw new Failure(`could not bundle ${entry}`);
  });
}

/** `#wasm` resolves only inside this checkout. */
function warnOfPrivateImports() {
  for (const file of filesUnder(dist, /\.d\.ts$/)) {
    if (readFileSync(file, "utf8").includes('"#wasm')) {
      console.error(`warning: ${file} refers to #wasm, which apps cannot resolve. Mark that declaration @internal.`);
    }
  }
}
