import { spawnSync } from "node:child_process";
import { join } from "node:path";

/** Runs the `sluice-gpu` that npm has installed in an app. @param {string} app @param {string[]} args */
export function sluiceGpu(app, ...args) {
  const { status, stdout, stderr } = spawnSync(join(app, "node_modules/.bin/sluice-gpu"), args, {
    cwd: app,
    encoding: "utf8",
  });
  return { status, stdout, stderr };
}
