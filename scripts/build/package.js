import { copyFileSync } from "node:fs";
import { join } from "node:path";
import * as esbuild from "esbuild";
import { Failure } from "../lib/command.js";
import { filesUnder } from "../lib/files.js";
import { inRoot, root } from "../lib/paths.js";
import { settings } from "../lib/settings.js";
import { unlessCurrent } from "./step.js";
import { buildTypes } from "./types.js";
import { wasmFile } from "./wasm.js";

const dist = inRoot("dist");
const testing = inRoot("build/testing");

/** Makes dist/, which is shipped, and build/testing/, the same API with internal hooks. */
export async function buildPackage() {
  const sources = [...filesUnder(inRoot("src"), /\.[jt]s$/), inRoot("tsconfig.json"), inRoot("tsconfig.types.json")];
  const glueTypes = join(settings.outDir, `${settings.outName}.d.ts`);
  const types = { name: "types", inputs: [...sources, glueTypes], outputs: [join(dist, "index.d.ts")] };
  await unlessCurrent(types, () => buildTypes(dist));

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
