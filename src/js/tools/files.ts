// Finding and reading `.wgsl` files.

import { readFileSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { getSystemErrorMap } from "node:util";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import type { Finding } from "./checker.js";

export const isWgsl = (path: string): boolean => /\.wgsl$/i.test(path);

/** The text is UTF-8, unless a byte-order mark says that it is UTF-16. */
export const readText = (path: string): string => legacyHookDecode(readFileSync(path));

/** An error of the file system's, in its own few words. */
export function refusalOf(doing: string, thrown: unknown): Finding {
  const { errno = 0, message } = thrown as NodeJS.ErrnoException;
  return { severity: "error", message: `${doing}: ${getSystemErrorMap().get(errno)?.[1] ?? message}` };
}

/** A `.wgsl` file, or those of a folder in order. What cannot be looked at comes with the reason. */
export function* filesAt(path: string): Generator<{ path: string; refusal?: Finding }> {
  try {
    if (!statSync(path).isDirectory()) {
      return yield isWgsl(path) ? { path } : { path, refusal: { severity: "error", message: "this is no .wgsl file" } };
    }
    const entries = readdirSync(path, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
    for (const entry of entries) {
      if (entry.name.startsWith(".") || entry.name === "node_modules") continue;
      // A link to a folder is no directory here, so a loop of links is never entered.
      if (entry.isDirectory()) yield* filesAt(join(path, entry.name));
      else if (isWgsl(entry.name)) yield { path: join(path, entry.name) };
    }
  } catch (thrown) {
    yield { path, refusal: refusalOf("cannot read it", thrown) };
  }
}
