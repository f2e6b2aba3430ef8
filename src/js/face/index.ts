import type { Runtime } from "./types/runtime.js";
import { openRuntime } from "./runtime/runtime.js";
import type { RuntimeOptions } from "./types/api.js";

export * from "./exports.js";

/** Loads the wasm on first use. Runtimes share no state. */
export function createRuntime(options?: RuntimeOptions): Promise<Runtime> {
  return openRuntime(options, wasmAddress);
}

function wasmAddress(): string {
  // Bundlers recognise exactly this form, and copy the file.
  const { href } = new URL("./sluice_bg.wasm", import.meta.url);
  // Before Vite 8, the dev server moves this module into its cache, and leaves the wasm in the package.
  return href.replace("/node_modules/.vite/deps/", "/node_modules/sluice-gpu/dist/");
}
