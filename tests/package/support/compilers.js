import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { writeFiles } from "./app.js";
import { toolPath } from "./tools.js";

export const COMPILERS = ["typescript-5", "typescript-7"];

const STRICT = { strict: true, exactOptionalPropertyTypes: true, verbatimModuleSyntax: true, skipLibCheck: false };

/**
 * Type-checks an app's files as a bundler's user would.
 * @param {string} app @param {string} compiler @param {string[]} files @param {object} [options]
 * @returns {{ file: string, line: number, message: string }[]}
 */
export function compileErrors(app, compiler, files, options) {
  const bundled = { target: "es2022", module: "esnext", moduleResolution: "bundler", types: [], checkJs: true };
  const compilerOptions = { ...STRICT, ...bundled, allowJs: true, skipDefaultLibCheck: true, noEmit: true, ...options };
  writeFiles(app, { "tsconfig.json": JSON.stringify({ compilerOptions, files }) });
  const { status, stdout, stderr } = spawnSync(process.execPath, [toolPath(`${compiler}/bin/tsc`)], {
    cwd: app,
    encoding: "utf8",
    maxBuffer: 2 ** 28,
  });
  // An error's further lines are indented.
  const errors = (stdout + stderr).split(/\n(?! )/).filter(Boolean);
  assert.equal(status === 0, errors.length === 0, `tsc ended with ${status}:\n${stdout}${stderr}`);
  return errors.map((error) => {
    const [, file, line, message] = /^(.+?)\((\d+),\d+\): (.*)/s.exec(error) ?? ["", "", 0, error];
    return { file, line: Number(line), message };
  });
}
