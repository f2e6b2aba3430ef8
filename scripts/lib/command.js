import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { basename, delimiter, join } from "node:path";
import { inRoot, root } from "./paths.js";

/** @typedef {import("node:child_process").SpawnSyncOptions} Options */

/** A failure whose message says it all: `main` prints no stack for it. */
export class Failure extends Error {}

/** Runs a script's body, and sets the exit status. @param {() => unknown} body */
export async function main(body) {
  try {
    await body();
  } catch (error) {
    const explainsItself = error instanceof Failure || String(error?.code).startsWith("ERR_PARSE_ARGS");
    console.error(explainsItself ? `error: ${error.message}` : error);
    process.exitCode = 1;
  }
}

/** Progress goes to stderr, because `npm pack` builds and its stdout is parsed. @param {string} text */
export const announce = (text) => console.error(`> ${text}`);

/** Runs a program in the checkout. @param {string} program @param {string[]} args @param {Options} [options] */
export function run(program, args, options) {
  const { status, signal, error } = spawnSync(program, args, { cwd: root, stdio: "inherit", ...options });
  if (status !== 0) {
    throw new Failure(`\`${basename(program)} ${args.join(" ")}\` failed (${error?.message ?? signal ?? status})`);
  }
}

/**
 * What a program prints, or undefined if it is missing or fails.
 * @param {string} program @param {string[]} args @param {Options} [options]
 */
export function outputOf(program, args, options) {
  const { status, stdout } = spawnSync(program, args, { cwd: root, maxBuffer: 2 ** 28, ...options });
  return status === 0 ? String(stdout ?? "").trim() : undefined;
}

/** Runs a development dependency's program. @param {string} name @param {string[]} args */
export const runNodeTool = (name, args) => run(inRoot("node_modules", ".bin", name), args);

/** The full path of the first of these programs that is on PATH. @param {...string} names */
export function findOnPath(...names) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

/** Applies to this process and all that it starts. @param {string} folder */
export function prependToPath(folder) {
  process.env.PATH = folder + delimiter + process.env.PATH;
}
