import base64 from "#wasm-base64";
import type { Runtime } from "./types/runtime.js";
import { openRuntime } from "./runtime/runtime.js";
import type { RuntimeOptions } from "./types/api.js";
import { fromBase64 } from "./wasm/sources.js";

export * from "./exports.js";

/** As `createRuntime` from "sluice-gpu", with the wasm built in, for bundlers that cannot carry a wasm file. */
export function createRuntime(options?: RuntimeOptions): Promise<Runtime> {
  return openRuntime(options, () => fromBase64(base64));
}
