// Each runner has no configuration file, and no flag but those that choose its mode.
import assert from "node:assert/strict";
import { test } from "node:test";
import { fixture, runIn, writeFiles } from "../support/app.js";
import { createAppWithTools, toolPath } from "../support/tools.js";

const IMPORT_SLUICE = 'import { createRuntime, SluiceError } from "sluice-gpu";';
const IMPORT_CPU = {
  commonjs: 'const { cpu } = require("sluice-gpu/cpu");',
  module: 'import { cpu } from "sluice-gpu/cpu";',
};
const RUNNERS = {
  "Jest in its default CommonJS mode": {
    type: "commonjs",
    imports: 'const { createRuntime, SluiceError } = require("sluice-gpu"); const timers = jest;',
    command: [toolPath("jest/bin/jest.js")],
    jsdomFlag: "--env=jsdom",
  },
  "Jest in ESM mode": {
    type: "module",
    imports: `${IMPORT_SLUICE} import { jest as timers } from "@jest/globals";`,
    command: ["--experimental-vm-modules", toolPath("jest/bin/jest.js")],
    jsdomFlag: "--env=jsdom",
  },
  Vitest: {
    type: "module",
    imports: `${IMPORT_SLUICE} import { afterEach, expect, test, vi as timers } from "vitest";`,
    command: [toolPath("vitest/vitest.mjs"), "run"],
    jsdomFlag: "--environment=jsdom",
  },
};

const app = createAppWithTools();

for (const [runner, { type, imports, command, jsdomFlag }] of Object.entries(RUNNERS)) {
  for (const [environment, flags] of Object.entries({ Node: [], jsdom: [jsdomFlag] })) {
    test(`${runner} runs a dry suite and one on the CPU backend under ${environment}`, () => {
      writeFiles(app, {
        "package.json": JSON.stringify({ name: "app", private: true, type }),
        "dry.test.js": `${imports}\n${fixture("dry-suite.js")}`,
        "cpu.test.js": `${imports}\n${IMPORT_CPU[type]}\n${fixture("cpu-suite.js")}`,
      });
      const { stdout, stderr } = runIn(app, process.execPath, [...command, ...flags]);
      assert.match(stdout + stderr, /Test (Suites:|Files) +2 passed/);
      assert.match(stdout + stderr, /Tests:? +(\d+) passed(, \1 total| \(\1\))/);
    });
  }
}
