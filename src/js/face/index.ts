import type { Runtime } from "./types/runtime.js";
import { openRuntime } from "./runtime/runtime.js";
import type { RuntimeOptions } from "./types/api.js";
import { outsideViteCache } from "./wasm/sources.js";

export * from "./exports.js";

/** Loads the wasm on first use. Runtimes share no state. */
export function createRuntime(options?: RuntimeOptions): Promise<Runtime> {
  // Bundlers recognise exactly this form of `new URL`, and copy the file.
  return openRuntime(options, () => outsideViteCache(new URL("./sluice_bg.wasm", import.meta.url)));
}
