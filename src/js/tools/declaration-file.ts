// The declaration beside a `.wgsl` file.

import { existsSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { type Finding, declare, firstLineOfDeclarations } from "./checker.js";
import { readText, refusalOf } from "./files.js";

/** TypeScript finds this name with no setting. It would find `name.d.wgsl.ts` only with `allowArbitraryExtensions`. */
export const declarationPathOf = (path: string): string => `${path}.d.ts`;

export interface Outcome {
  /** About the WGSL. */
  findings: Finding[];
  /** Why the declaration is not current, though the WGSL allows one. */
  refusal?: Finding;
  isWritten?: boolean;
}

/** A declaration that is current is left untouched, so that nothing that watches it wakes up. */
export function updateDeclaration(path: string, text: string, { mayWrite }: { mayWrite: boolean }): Outcome {
  const { declaration, findings } = declare(text);
  if (declaration === undefined) return { findings };
  const target = declarationPathOf(path);
  const refuse = (why: string): Outcome => ({
    findings,
    refusal: { severity: "error", message: `${basename(target)} ${why}` },
  });
  try {
    // Git may have changed the line ends, on Windows.
    const existing = existsSync(target) ? readText(target).replaceAll("\r\n", "\n") : "";
    if (existing === declaration) return { findings };
    if (existing !== "" && !existing.includes(firstLineOfDeclarations())) {
      return refuse("was not written by sluice-gpu, and so is not replaced; delete it to get the generated one");
    }
    if (!mayWrite) return refuse(`is ${existing === "" ? "missing" : "stale"}; run \`sluice-gpu types\``);
    writeFileSync(target, declaration);
    return { findings, isWritten: true };
  } catch (thrown) {
    return { findings, refusal: refusalOf(`cannot update ${basename(target)}`, thrown) };
  }
}
