// Calls `src/authoring/`, in the wasm of the CPU backend.

import { readFileSync } from "node:fs";
import { newGlue } from "#cpu-glue";

/** As `Finding` in `src/authoring/finding.rs`. */
export interface Finding {
  severity: "error" | "warning";
  message: string;
  place?: { line: number; column: number; excerpt: string };
}

type Glue = ReturnType<typeof newGlue>;

let module: WebAssembly.Module | undefined;
let working: Glue | undefined;
let lastPanic: string | undefined;

export const isError = ({ severity }: Finding): boolean => severity === "error";

export function check(text: string): Finding[] {
  return enter(
    (glue) => glue.checkWgsl(text),
    (why) => [{ severity: "warning", message: `the file is not checked, because the checker failed: ${why}` }],
  );
}

/** There is no declaration if a finding is an error. */
export function declare(text: string): { declaration?: string; findings: Finding[] } {
  return enter(
    (glue) => glue.declareWgsl(text),
    (why) => ({ findings: [{ severity: "error", message: `a fault in Sluice: ${why}` }] }),
  );
}

export const firstLineOfDeclarations = (): string => instance().firstLineOfDeclarations();

function instance(): Glue {
  if (working) return working;
  module ??= new WebAssembly.Module(readFileSync(new URL("./sluice_cpu_bg.wasm", import.meta.url)));
  const glue = newGlue(queueMicrotask);
  glue.initSync({ module });
  glue.onPanic((message: string) => (lastPanic = message));
  lastPanic = undefined;
  return (working = glue);
}

/** An exception leaves a wasm instance in an unknown state, so the next file gets a new one. */
function enter<T>(work: (glue: Glue) => T, onFailure: (why: string) => T): T {
  const glue = instance();
  try {
    return work(glue);
  } catch (thrown) {
    working = undefined;
    return onFailure(lastPanic ?? String(thrown));
  }
}
