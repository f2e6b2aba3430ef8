import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";

/**
 * Every file under a folder, sorted; none if it is missing.
 * @param {string} folder @param {RegExp} [pattern]
 */
export function filesUnder(folder, pattern = /./, { recursive = true } = {}) {
  if (!existsSync(folder)) return [];
  return readdirSync(folder, { recursive, encoding: "utf8" })
    .map((name) => join(folder, name))
    .filter((path) => pattern.test(path) && statSync(path).isFile())
    .sort();
}
