// The bundlers and checkers pinned in ../tools. They are installed in the user's cache, and apps are made below
// them, so that an app resolves them as its own and sees nothing of the checkout.
import { copyFileSync, mkdirSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { inCache, inRoot } from "../../../scripts/lib/paths.js";
import { installNodeModules } from "../../../scripts/setup/node-modules.js";
import { createApp } from "./app.js";

const tools = inCache("app-tools");
mkdirSync(tools, { recursive: true });
for (const name of ["package.json", "package-lock.json"]) {
  copyFileSync(inRoot("tests/package/tools", name), join(tools, name));
}
installNodeModules(tools);

/** @param {Parameters<typeof createApp>[0]} [options] */
export const createAppWithTools = (options) => createApp({ ...options, parent: tools });

/** @param {string} path inside the tools' node_modules */
export const toolPath = (path) => join(tools, "node_modules", path);

/** @param {string} name */
export const importTool = (name) => import(pathToFileURL(createRequire(join(tools, "index.js")).resolve(name)).href);
