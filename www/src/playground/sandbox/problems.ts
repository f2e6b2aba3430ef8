// Turns what a run threw into problems, with their places in the two editors.

import { type Diagnostic, type Kernel, type Runtime, SluiceError } from "sluice-gpu";
import type { KernelFault } from "sluice-gpu/cpu";
import { describe } from "./describe.ts";
import { type Place, type Problem, shortened } from "./messages.ts";

/** Chromium puts this before a syntax error. */
const IMPORT_NOISE = "Failed to execute 'importScripts' on 'WorkerGlobalScope': ";

const FAULT_TITLES: Record<KernelFault["kind"], string> = {
  "out-of-bounds": "Out of bounds",
  race: "A race",
  uninitialized: "Unwritten memory",
  barrier: "A barrier that some threads miss",
  endless: "An endless loop",
  assert: "A failed assertion",
  nan: "A NaN",
};

const inWgsl = ({ line, column }: { line: number; column: number }): Place => ({ language: "WGSL", line, column });

export const problemsInWgsl = (diagnostics: readonly Diagnostic[]): Problem[] =>
  diagnostics
    .filter(({ severity }) => severity === "error")
    .map((error) => ({ title: "Error", message: shortened(error.message), places: [inWgsl(error)] }));

/**
 * A fault's lines count in its own kernel's text, which may be a built-in's, or a string in the script. The function
 * that this returns tells by a kernel's label whether that text is the WGSL editor's.
 */
export function watchKernels(gpu: Runtime, editorWgsl: string): (label: string) => boolean {
  const textsByLabel = new Map<string, Set<string>>();
  function noted(kernel: Kernel, text: string): Kernel {
    textsByLabel.set(kernel.label, (textsByLabel.get(kernel.label) ?? new Set<string>()).add(text));
    return kernel;
  }
  const [takeKernel, takeModule] = [gpu.kernel.bind(gpu), gpu.module.bind(gpu)];
  Object.assign(gpu, {
    kernel: (text: string, options?: object) => noted(takeKernel(text, options), text),
    module(text: string) {
      const module = takeModule(text);
      const { kernel } = Object.getPrototypeOf(module);
      return Object.assign(module, { kernel: (...args: unknown[]) => noted(kernel.apply(module, args), text) });
    },
  });
  return (label) => [...(textsByLabel.get(label) ?? [""])].every((text) => text === editorWgsl);
}

/** `call` is the line of the script that the error came out of, where that is known. */
export function problemsOf(error: unknown, call: Place | undefined, isInEditor: (label: string) => boolean): Problem[] {
  const inScript = call ? [call] : [];
  if (!(error instanceof SluiceError)) {
    return [{ title: "Error", message: shortened(describe(error).replace(IMPORT_NOISE, "")), places: inScript }];
  }
  if (error.faults.length === 0) return [{ title: "Error", message: shortened(error.message), places: inScript }];
  return error.faults.map((fault) => ({
    title: FAULT_TITLES[fault.kind],
    message: shortened(fault.message),
    places: isInEditor(fault.kernel) ? (fault.other ? [fault, fault.other] : [fault]).map(inWgsl) : inScript,
  }));
}
