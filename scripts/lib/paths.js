import { homedir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../..", import.meta.url));

/** @param {...string} parts */
export const inRoot = (...parts) => join(root, ...parts);

/** Installed tools live outside the checkout, so that every clone shares them. @param {...string} parts */
export const inCache = (...parts) => join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "sluice", ...parts);
