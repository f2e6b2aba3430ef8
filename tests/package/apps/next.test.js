import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { test } from "node:test";
import { runIn } from "../support/app.js";
import { reportAt } from "../support/browser.js";
import { SAXPY_RESULT, importedSaxpyFiles } from "../support/saxpy.js";
import { createAppWithTools, toolPath } from "../support/tools.js";

const next = toolPath("next/dist/bin/next");
const env = { NEXT_TELEMETRY_DISABLED: "1", NO_COLOR: "1" };

/** @param {import("node:test").TestContext} t @param {string} cwd @returns {Promise<string>} the server's URL */
function start(t, cwd) {
  const args = [next, "start", "--hostname", "127.0.0.1", "--port", "0"];
  const server = spawn(process.execPath, args, { cwd, env: { ...process.env, ...env } });
  t.after(() => server.kill("SIGKILL"));
  return new Promise((resolve, reject) => {
    let output = "";
    for (const stream of [server.stdout, server.stderr]) {
      stream.on("data", (chunk) => {
        output += chunk;
        if (output.includes("Ready")) resolve(/http:\/\/127\.0\.0\.1:\d+/.exec(output)[0]);
      });
    }
    server.on("exit", () => reject(new Error(`next start ended:\n${output}`)));
  });
}

for (const bundler of ["turbopack", "webpack"]) {
  test(`Next.js with ${bundler}: the server renders a page that imports Sluice, and the client runs a .wgsl file`, async (t) => {
    const app = createAppWithTools({ copyOf: "tests/package/fixtures/next", files: importedSaxpyFiles() });
    const { stdout, stderr } = runIn(app, process.execPath, [next, "build", `--${bundler}`], { env });
    assert.doesNotMatch(stdout + stderr, /sluice-gpu/, "the build has nothing to say about the package");

    const url = await start(t, app);
    assert.match(await (await fetch(url)).text(), /<p>bucket 128<\/p>/);
    assert.deepEqual(await reportAt(url), SAXPY_RESULT);
  });
}
