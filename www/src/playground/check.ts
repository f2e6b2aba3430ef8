import { type Diagnostic, type Runtime, SluiceError } from "sluice-gpu";

/** The errors and warnings in a module's text. Nothing is launched. */
export async function checkWgsl(gpu: Runtime, wgsl: string): Promise<readonly Diagnostic[]> {
  try {
    return await gpu.module(wgsl).compile();
  } catch (error) {
    // Other failures have no line. A run reports them.
    return error instanceof SluiceError ? error.diagnostics : [];
  }
}

export const firstError = (diagnostics: readonly Diagnostic[]): Diagnostic | undefined =>
  diagnostics.find(({ severity }) => severity === "error");
