// Where a wasm comes from. Each entry has a copy of this module, so it holds no state and no class.

import type { newGlue } from "#wasm-glue";
import type { RuntimeOptions } from "../types/api.js";

export type WasmSource = NonNullable<RuntimeOptions["wasm"]>;

/** One of the package's two builds of the crate: the main one, or that with the CPU backend. */
export interface Build {
  newGlue: typeof newGlue;
  ownWasm(): WasmSource;
  /** What to do if the wasm cannot be loaded. */
  advice: string;
}

/** The key under which the result of `cpu()` has its `CpuRequest`. */
export const CPU_BACKEND: unique symbol = Symbol.for("sluice-gpu.cpu");

export interface CpuRequest {
  /** As the app gave them. */
  options: unknown;
  build: Build;
}

/** Before Vite 8, the dev server moves a module into its cache, and leaves the wasm in the package. */
export function outsideViteCache({ href }: URL): string {
  return href.replace("/node_modules/.vite/deps/", "/node_modules/sluice-gpu/dist/");
}

export function fromBase64(base64: string): Uint8Array {
  const text = atob(base64);
  return new Uint8Array(text.length).map((_, index) => text.charCodeAt(index));
}
