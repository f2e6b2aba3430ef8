import type { Runtime } from "./runtime-type.js";
import { openRuntime } from "./runtime.js";
import type { RuntimeOptions } from "./types.js";

export * from "./exports.js";

/** Loads the wasm on first use. Runtimes share no state. */
export function createRuntime(options?: RuntimeOptions): Promise<Runtime> {
  // Bundlers recognise exactly this form, and copy the file.
  return openRuntime(options, () => new URL("./sluice_bg.wasm", import.meta.url));
}
