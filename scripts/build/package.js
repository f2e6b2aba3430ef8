import { copyFileSync } from "node:fs";
import { join } from "node:path";
import * as esbuild from "esbuild";
import { Failure } from "../lib/command.js";
import { filesUnder } from "../lib/files.js";
import { inRoot, root } from "../lib/paths.js";
import { settings } from "../lib/settings.js";
import { unlessCurrent } from "./step.js";
import { buildTypes } from "./types.js";

const { main, cpu } = settings;
const dist = inRoot("dist");
const testing = inRoot("build/testing");

/** Makes dist/, which is shipped, and build/testing/, the same API with internal hooks. */
export async function buildPackage() {
  const sources = [...filesUnder(inRoot("src"), /\.[jt]s$/), inRoot("tsconfig.json"), inRoot("tsconfig.types.json")];
  const glueTypes = join(main.outDir, `${main.outName}.d.ts`);
  const types = { name: "types", inputs: [...sources, glueTypes], outputs: [join(dist, "index.d.ts")] };
  await unlessCurrent(types, () => buildTypes(dist));

  // For a `require` that cannot load an ES module, such as Jest's. CommonJS has no `import.meta.url` to find the wasm
  // by, and Jest refuses `import()` in it.
  const commonJs = { format: "cjs", supported: { "dynamic-import": false } };
  const bundles = [
    { entry: "face/index", outfile: join(dist, "index.js") },
    { entry: "face/inline", outfile: join(dist, "inline.js") },
    { entry: "face/inline", outfile: join(dist, "inline.cjs"), ...commonJs },
    { entry: "face/cpu", outfile: join(dist, "cpu.js") },
    { entry: "face/cpu/inline", outfile: join(dist, "cpu.cjs"), ...commonJs },
    { entry: "face/testing", outfile: join(testing, "index.js") },
    { entry: "tools/command", outfile: join(dist, "command.js") },
    { entry: "tools/vite", outfile: join(dist, "vite.js") },
  ];
  const inputs = [...sources, ...filesUnder(main.outDir), ...filesUnder(cpu.outDir)];
  await unlessCurrent({ name: "bundles", inputs, outputs: bundles.map(({ outfile }) => outfile) }, async () => {
    for (const { entry, ...options } of bundles) await bundle(`src/js/${entry}.ts`, options);
    for (const folder of [dist, testing]) copyFileSync(main.wasmFile, join(folder, main.wasmName));
    copyFileSync(cpu.wasmFile, join(dist, cpu.wasmName));
    copyFileSync(inRoot("node_modules/@exodus/bytes/LICENSE"), join(dist, "exodus-bytes.LICENSE"));
  });
}

/**
 * Not minified: the comments inside `import(...)` are instructions to the app's bundler.
 * @param {string} entry @param {esbuild.BuildOptions} options
 */
async function bundle(entry, options) {
  await esbuild
    .build({
      absWorkingDir: root,
      entryPoints: [entry],
      tsconfig: "tsconfig.json",
      bundle: true,
      // One bundle serves browsers, Node and test runners, so it takes no library's variant for just one of them.
      platform: "neutral",
      format: "esm",
      target: "es2022",
      external: ["node:*", "vite"],
      ...options,
    })
    .catch(() => {
      throw new Failure(`could not bundle ${entry}`);
    });
}
