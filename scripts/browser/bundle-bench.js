import { cpSync } from "node:fs";
import { join } from "node:path";
import { inRoot } from "../lib/paths.js";
import { settings } from "../lib/settings.js";
import { installNodeModules } from "../setup/node-modules.js";
import { bundlePage } from "./bundle-page.js";

const ORT_WASM = "ort-wasm-simd-threaded.jspi.wasm";

/** Makes a folder that runs the benchmarks: index.html in a browser, dry.js in Node. */
export async function bundleBench() {
  installNodeModules(inRoot("bench"));
  const folder = inRoot("build/bench");
  await bundlePage(folder, "bench/page/index.html", {
    entryPoints: ["bench/page/main.js", "bench/page/worker.js", "bench/dry.js"],
  });
  cpSync(inRoot("bench/node_modules/onnxruntime-web/dist", ORT_WASM), join(folder, ORT_WASM));
  for (const name of ["index.js", settings.wasmName]) cpSync(inRoot("dist", name), join(folder, "dist", name));
  return folder;
}
