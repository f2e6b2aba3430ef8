// What is wrong with a WGSL text before anything is launched.

import { type Diagnostic, type Runtime, SluiceError } from "sluice-gpu";

/** The compiler's errors and warnings, or why the device refuses a kernel, such as a workgroup that is too large. */
export async function diagnose(gpu: Runtime, wgsl: string): Promise<readonly Diagnostic[]> {
  try {
    return await gpu.module(wgsl).compile();
  } catch (error) {
    if (!(error instanceof SluiceError)) throw error;
    if (error.diagnostics.length > 0) return error.diagnostics;
    return [errorAt(wgsl, offsetOfCause(wgsl, error.message), error.message)];
  }
}

/** A refused kernel comes with no line. It is marked at its workgroup size if that is the cause, or else at its name. */
function offsetOfCause(wgsl: string, message: string): number {
  const entryPoint = /^kernel "(\p{ID_Continue}+)"/u.exec(message)?.[1];
  if (!entryPoint) return 0;
  const code = wgsl.replace(/\/\/.*|\/\*[^]*?\*\//g, (comment) => " ".repeat(comment.length));
  const name = new RegExp(`(?<=\\bfn\\s+)${entryPoint}\\s*\\(`, "u").exec(code)?.index ?? 0;
  const isAboutSize = /maxCompute(WorkgroupSize|Invocations)/.test(message);
  return isAboutSize ? Math.max(code.lastIndexOf("workgroup_size", name), 0) : name;
}

function errorAt(wgsl: string, offset: number, message: string): Diagnostic {
  const lines = wgsl.slice(0, offset).split("\n");
  return { severity: "error", message, line: lines.length, column: lines[lines.length - 1].length + 1 };
}
