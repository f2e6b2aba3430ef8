// Entry scripts call this before they import anything that is not built into Node.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { announce, run } from "../lib/command.js";
import { root } from "../lib/paths.js";

/** Runs `npm ci` if node_modules is missing or differs from the lock file. @param {string} [folder] */
export function installNodeModules(folder = root) {
  if (isCurrent(folder)) return;
  announce("npm ci");
  // Without --ignore-scripts, `prepare` would start a build inside this one.
  run("npm", ["ci", "--ignore-scripts", "--include=dev", "--no-dry-run", "--no-audit", "--no-fund"], {
    cwd: folder,
    stdio: ["ignore", process.stderr, process.stderr],
  });
}

/** @param {string} folder */
function isCurrent(folder) {
  const npmsRecord = join(folder, "node_modules", ".package-lock.json");
  if (!existsSync(npmsRecord)) return false;
  const installed = packagesIn(npmsRecord);
  return Object.entries(packagesIn(join(folder, "package-lock.json"))).every(
    ([path, { version, optional }]) =>
      path === "" || (installed[path] ? installed[path].version === version : optional),
  );
}

/** @param {string} lockFile @returns {Record<string, { version: string, optional?: boolean }>} */
const packagesIn = (lockFile) => JSON.parse(readFileSync(lockFile, "utf8")).packages;
