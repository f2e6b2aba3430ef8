// Reads the option `backend`, which decides which wasm a runtime needs.

import { newGlue } from "#wasm-glue";
import { className, mismatch } from "../errors.js";
import type { RuntimeOptions } from "../types/api.js";
import type { FaultPlace } from "../types/faults.js";
import { checkIsFunction } from "../values/checks.js";
import { snapshot } from "../values/fields.js";
import { type Wasm, loadWasm } from "../wasm/load.js";
import { CPU_BACKEND, type CpuRequest, type WasmSource } from "../wasm/sources.js";

const HOSTING_ADVICE =
  "Serve sluice-gpu/sluice_bg.wasm and pass its URL as the option `wasm`, " +
  'or import from "sluice-gpu/inline", which has the wasm built in.';

export type Printer = (text: string, place: FaultPlace) => void;

export interface Backend {
  wasm: Wasm;
  /** Only for the CPU backend. `settings` are the options that the wasm reads. */
  cpu?: { settings: object; print: Printer };
}

export async function loadBackend({ backend, wasm }: RuntimeOptions, ownWasm: () => WasmSource): Promise<Backend> {
  const request: CpuRequest | undefined = Object(backend)[CPU_BACKEND];
  if (!request) {
    if (typeof backend === "function" || (backend as unknown) === "cpu") {
      throw mismatch("backend", '"webgpu", "dry", or the result of `cpu()` from "sluice-gpu/cpu"', backend);
    }
    return { wasm: await loadWasm({ newGlue, ownWasm, advice: HOSTING_ADVICE }, wasm) };
  }
  const given = request.options ?? {};
  if (className(given) !== "Object") throw mismatch("cpu", "an object of options", given);
  const { onPrint, wasm: source, ...rest } = { ...snapshot(given) } as { onPrint?: Printer; wasm?: WasmSource };
  if (onPrint != null) checkIsFunction("onPrint", onPrint);
  const cpu = { settings: { ...rest, onPrint: onPrint != null }, print: onPrint ?? printToConsole };
  return { wasm: await loadWasm(request.build, source), cpu };
}

function printToConsole(text: string, { kernel, line, thread }: FaultPlace): void {
  // The format keeps the console from reading directives in the kernel's own text.
  console.log("%s", `${kernel}:${line} [${thread.join(", ")}] ${text}`);
}
