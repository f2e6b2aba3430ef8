// "sluice-gpu/cpu" for a `require` that cannot load an ES module, and so has no way to find a file.

import base64 from "#cpu-base64";
import { fromBase64 } from "../wasm/sources.js";
import { type CpuBackend, type CpuOptions, backendOf } from "./backend.js";

export function cpu(options?: CpuOptions): CpuBackend {
  return backendOf(options, () => fromBase64(base64));
}
