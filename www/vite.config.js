import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import * as esbuild from "esbuild";
import sluice from "sluice-gpu/vite";
import { defineConfig } from "vite";

/**
 * `import text from "./file.ts?script"` gives the file and its imports as one classic script. The playground's sandbox
 * may fetch nothing, so its code has to reach it as text.
 * @type {import("vite").Plugin}
 */
const scriptAsText = {
  name: "script-as-text",
  enforce: "pre",
  async load(id) {
    if (!id.endsWith("?script")) return;
    const { outputFiles, metafile } = await esbuild.build({
      entryPoints: [id.slice(0, -"?script".length)],
      bundle: true,
      minify: true,
      write: false,
      metafile: true,
      target: "es2022",
      define: { "import.meta.url": '""' },
    });
    for (const input of Object.keys(metafile.inputs)) this.addWatchFile(resolve(input));
    return `export default ${JSON.stringify(outputFiles[0].text)};`;
  },
};

export default defineConfig({
  // Relative addresses and hash routes let the site work under any path, with no server rules.
  base: "./",
  plugins: [sluice(), scriptAsText],
  build: {
    outDir: fileURLToPath(new URL("../build/www", import.meta.url)),
    emptyOutDir: true,
    // The first versions that have light-dark().
    cssTarget: ["chrome123", "firefox120", "safari17.5"],
    // The playground, which loads only when opened.
    chunkSizeWarningLimit: 700,
    license: { fileName: "licenses.txt" },
  },
});
