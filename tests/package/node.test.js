import assert from "node:assert/strict";
import { test } from "node:test";
import { createApp, fixture, runIn, writeFiles } from "./support/app.js";
import { CPU_RESULT, cpuFiles } from "./support/on-cpu.js";
import { SAXPY_RESULT, saxpyFiles } from "./support/saxpy.js";

const app = createApp({ files: { "dry.js": fixture("node-dry.js") } });

/** @param {string[]} args */
const node = (...args) => runIn(app, process.execPath, args, { timeout: 60_000 });

/** What a module prints that has `createRuntime` in scope. @param {string} body */
const printedBy = (body) =>
  node("--input-type=module", "--eval", `import { createRuntime } from "sluice-gpu"; ${body}`).stdout.trim();

for (const entry of ["sluice-gpu", "sluice-gpu/inline"]) {
  test(`Node runs ${entry} dry, without eval or a warning, and exits by itself`, () => {
    writeFiles(app, saxpyFiles(entry));
    const { stdout, stderr } = node("--disallow-code-generation-from-strings", "dry.js");
    assert.deepEqual(JSON.parse(stdout), SAXPY_RESULT);
    assert.equal(stderr, "");
  });
}

for (const entry of ["sluice-gpu", "sluice-gpu/inline"]) {
  test(`Node's require gives the same module as an import of ${entry}`, () => {
    const script = `import("${entry}").then(({ SluiceError }) => console.log(SluiceError === require("${entry}").SluiceError));`;
    assert.equal(node("--input-type=commonjs", "--eval", script).stdout.trim(), "true");
  });
}

test("a Node that cannot require an ES module gets the CommonJS build, which also loads wasm from a path", () => {
  const script = `const wasm = require.resolve("sluice-gpu/sluice_bg.wasm");
    require("sluice-gpu").createRuntime({ backend: "dry", wasm })
      .then(async (gpu) => console.log(String(await gpu.from([1, 2, 3]).read())));`;
  const { stdout } = node("--no-experimental-require-module", "--input-type=commonjs", "--eval", script);
  assert.equal(stdout.trim(), "1,2,3");
});

for (const entry of ["sluice-gpu", "sluice-gpu/inline"]) {
  const print = "onCpu().then((result) => console.log(JSON.stringify(result)));";
  const imported = cpuFiles(entry)["on-cpu.js"];
  const required = imported.replace(/^import (.*) from (.*);/gm, "const $1 = require($2);").replace("export ", "");
  const routes = {
    imports: ["cpu.mjs", imported],
    requires: ["cpu.cjs", required],
    "requires the CommonJS builds of": ["cpu.cjs", required, "--no-experimental-require-module"],
  };
  for (const [loads, [file, program, ...flags]] of Object.entries(routes)) {
    test(`Node ${loads} ${entry} and sluice-gpu/cpu, without eval or a warning, and exits by itself`, () => {
      writeFiles(app, { [file]: program + print });
      const { stdout, stderr } = node("--disallow-code-generation-from-strings", ...flags, file);
      assert.deepEqual(JSON.parse(stdout), CPU_RESULT);
      assert.equal(stderr, "");
    });
  }
}

test("a CPU backend whose wasm is missing is unavailable, and the next one loads", () => {
  const printed = printedBy(`
    import { cpu } from "sluice-gpu/cpu";
    import { SluiceError } from "sluice-gpu";
    const error = await createRuntime({ backend: cpu({ wasm: "missing.wasm" }) }).catch((error) => error);
    const { properties } = await createRuntime({ backend: cpu() });
    console.log(error instanceof SluiceError, error.code, properties.backend);`);
  assert.equal(printed, "true unavailable cpu");
});

test("without a GPU, Node is told of the webgpu package and of dry mode", () => {
  const printed = printedBy("await createRuntime().catch((error) => console.log(error.code, error.message));");
  assert.match(printed, /^unavailable .*`webgpu` package.*backend: "dry"/);
});

const WASM_SOURCES = {
  "a URL": "url",
  "a path": "fileURLToPath(url)",
  bytes: "readFileSync(url)",
  "a compiled module": "new WebAssembly.Module(readFileSync(url))",
};
for (const [kind, source] of Object.entries(WASM_SOURCES)) {
  test(`the option wasm takes ${kind}, also beside a load that fails`, () => {
    const printed = printedBy(`
      import { readFileSync } from "node:fs";
      import { fileURLToPath } from "node:url";
      const url = new URL(import.meta.resolve("sluice-gpu/sluice_bg.wasm"));
      const tries = ["missing.wasm", 7, ${source}].map((wasm) => createRuntime({ backend: "dry", wasm }));
      const outcomes = await Promise.allSettled(tries);
      console.log(outcomes.map(({ reason, value }) => reason?.code ?? value.properties.backend).join());`);
    assert.equal(printed, "unavailable,invalid-argument,dry");
  });
}
