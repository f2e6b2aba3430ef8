// The entry "sluice-gpu/vite".

import { existsSync } from "node:fs";
import { type Plugin, isFileLoadingAllowed } from "vite";
import { check, isError } from "./checker.js";
import { declarationPathOf, updateDeclaration } from "./declaration-file.js";
import { isWgsl, readText } from "./files.js";
import { reportOf } from "./report.js";

/**
 * For Vite and Vitest. An import of a `.wgsl` file gives its text, is checked as by `sluice-gpu check`, and keeps the
 * declaration beside it current. An import with a query, such as `?raw`, is left to Vite.
 */
export default function sluice(): Plugin {
  return {
    name: "sluice-gpu",
    enforce: "pre",

    // The app's plugins reach neither the workers of a build, nor the dependencies that the dev server bundles ahead.
    // Vite 7 bundles those with esbuild, and Vite 8 with Rolldown.
    config() {
      const asText = { ".wgsl": "text" } as const;
      const optimizeDeps =
        "rolldownVersion" in this.meta
          ? { rolldownOptions: { moduleTypes: asText } }
          : { esbuildOptions: { loader: asText } };
      return { worker: { plugins: () => [sluice()] }, optimizeDeps };
    },

    load(id) {
      // What is no file belongs to another plugin.
      if (!isWgsl(id) || !existsSync(id)) return;
      // The dev server must not hand a browser more of the disk than Vite itself would.
      const { config, mode } = this.environment;
      const isForBrowser = mode === "dev" && config.consumer === "client";
      if (isForBrowser && !isFileLoadingAllowed(config, id)) return;

      this.addWatchFile(id);
      const text = readText(id);
      refreshDeclaration(id, text, (warning) => this.warn(warning));
      for (const finding of check(text)) {
        const { message, place } = finding;
        const loc = place && { file: id, line: place.line, column: place.column };
        if (isError(finding)) this.error({ message, id, loc, frame: place?.excerpt });
        this.warn(reportOf(id, finding));
      }
      return { code: `export default ${JSON.stringify(text)};`, map: { mappings: "" }, moduleType: "js" };
    },

    // With no page open nothing loads an edited file, and the editor still needs its types.
    watchChange(id) {
      if (!isWgsl(id) || ![id, declarationPathOf(id)].every(existsSync)) return;
      refreshDeclaration(id, readText(id), (warning) => this.warn(warning));
    },
  };
}

/** The app runs without a declaration, so trouble with one is only a warning. `check` reports faults of the WGSL. */
function refreshDeclaration(path: string, text: string, warn: (warning: string) => void): void {
  if (path.includes("/node_modules/")) return;
  const { refusal } = updateDeclaration(path, text, { mayWrite: true });
  if (refusal) warn(reportOf(path, { ...refusal, severity: "warning" }));
}
