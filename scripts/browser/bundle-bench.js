import { cpSync, existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { Failure } from "../lib/command.js";
import { inRoot, root } from "../lib/paths.js";
import { settings } from "../lib/settings.js";
import { installNodeModules } from "../setup/node-modules.js";
import { bundlePage } from "./bundle-page.js";

const ORT_WASM = "ort-wasm-simd-threaded.jspi.wasm";

/**
 * Makes a folder that runs the benchmarks: index.html in a browser, dry.js and cpu.js in Node.
 * @param {object} [options]
 * @param {string} [options.baseline] another checkout that has been built
 * @param {boolean} [options.withOrt] its wasm is most of the folder's size
 */
export async function bundleBench({ baseline, withOrt = true } = {}) {
  // npm runs scripts in the checkout, and keeps the folder that the user was in.
  const other = baseline && resolve(process.env.INIT_CWD ?? ".", baseline);
  if (other && !existsSync(join(other, "build/testing/index.js"))) {
    throw new Failure(`the baseline is not built: run \`npm run build\` in ${other}`);
  }
  installNodeModules(inRoot("bench"));
  const folder = inRoot("build/bench");
  await bundlePage(folder, "bench/page/index.html", {
    entryPoints: ["bench/page/main.js", "bench/page/worker.js", "bench/dry.js", "bench/cpu.js"],
    external: ["node:*"],
    loader: { ".wgsl": "text" },
    define: { HAS_BASELINE: String(Boolean(other)) },
  });
  if (withOrt) copyOrtWasm(folder);
  copyShipped(root, folder);
  if (other) {
    copyShipped(other, join(folder, "baseline"));
    cpSync(join(other, "build/testing/index.js"), join(folder, "baseline/sluice.js"));
    cpSync(join(other, "build/testing", settings.main.wasmName), join(folder, "baseline", settings.main.wasmName));
  }
  return folder;
}

/** @param {string} folder */
export function copyOrtWasm(folder) {
  cpSync(inRoot("bench/node_modules/onnxruntime-web/dist", ORT_WASM), join(folder, ORT_WASM));
}

/** Start-up is measured on the shipped bundle. @param {string} checkout @param {string} folder */
function copyShipped(checkout, folder) {
  for (const name of ["index.js", settings.main.wasmName])
    cpSync(join(checkout, "dist", name), join(folder, "dist", name));
}
