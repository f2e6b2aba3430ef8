import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { describe, test } from "node:test";
import { pathToFileURL } from "node:url";
import { inRoot, root } from "../../scripts/lib/paths.js";
import { createApp } from "../package/support/app.js";
import { releases } from "./releases.js";

const COPY = `
@group(0) @binding(0) var<storage> x: f32;
@group(0) @binding(1) var<storage, read_write> y: f32;
@compute @workgroup_size(1) fn main() { y = x; }`;

const app = createApp({
  files: { "entries.js": 'export * as main from "sluice-gpu"; export * as inline from "sluice-gpu/inline";' },
});
const entries = await import(pathToFileURL(join(app, "entries.js")).href);
const { createRuntime, SluiceError } = entries.main;

const assertNoneMissing = (names, isPresent) =>
  assert.deepEqual(
    names.filter((name) => !isPresent(name)),
    [],
  );

async function oneOfEachType(gpu) {
  const [buffer, kernel] = [gpu.from([1]), gpu.kernel(COPY)];
  const tunable = gpu.tunable({ name: "fill", configs: [1], run: () => buffer.fill(1) });
  return {
    Runtime: gpu,
    DeviceBuffer: buffer,
    DeviceProperties: gpu.properties,
    KernelModule: kernel.module,
    Kernel: kernel,
    KernelBinding: kernel.bindings.x,
    Tunable: tunable,
    TuneReport: await tunable.tune({}),
    Rehearsal: await gpu.rehearse(() => {}),
    Trace: await gpu.trace(() => {}),
    RuntimeStats: gpu.stats(),
    LiveBuffer: gpu.liveBuffers()[0],
    PoolBuffer: gpu.poolBuffers()[0],
  };
}

const copy = (gpu, x, y) => (gpu.kernel(COPY).launch({ x, y }, { threads: 1 }), y);
/** A way to get each code on a dry runtime with a memoryLimit. No input gives "internal". */
const CAUSES = {
  unavailable: () => createRuntime(),
  compile: (gpu) => gpu.kernel("fn ("),
  "invalid-argument": (gpu) => gpu.zeros("f32", -1),
  aliasing: (gpu, x) => copy(gpu, x, x),
  limit: (gpu) => gpu.zeros("f32", 2 ** 50),
  unsupported: (gpu, x) => x.expose(),
  "out-of-memory": (gpu) => gpu.from(new Uint8Array(2 ** 21)),
  disposed: (gpu, x) => (x.dispose(), x.read()),
  "not-executed": (gpu, x) => copy(gpu, x, gpu.zeros("f32", 1)).read(),
  "device-lost": (gpu, x) => gpu.recover().then(() => x.read()),
  tuning: (gpu) => gpu.tunable({ name: "none", configs: [1, 2], run: () => gpu.zeros("f32", 2 ** 50) }).tune({}),
};

/** What a command says to arguments that end with a wrong one. It then stops before it builds anything. */
function complaintOf(command, args) {
  const { status, stderr } = spawnSync("npm", ["run", "--silent", command, "--", ...args], {
    cwd: root,
    encoding: "utf8",
  });
  assert.notEqual(status, 0);
  return stderr;
}

for (const { version, names } of releases) {
  describe(`the names of ${version}`, () => {
    test("each entry resolves", () => {
      for (const entry of names.entries) assert.doesNotThrow(() => createRequire(join(app, "app.js")).resolve(entry));
    });

    for (const [entry, exported] of Object.entries(entries)) {
      test(`the ${entry} entry has each export, and its objects have each member`, async () => {
        assertNoneMissing(names.exports, (name) => typeof exported[name] === "function");
        const gpu = await exported.createRuntime({ backend: "dry" });
        const objects = await oneOfEachType(gpu);
        for (const [type, members] of Object.entries(names.members)) {
          assertNoneMissing(members, (member) => member in objects[type]);
        }
        for (const type of ["DeviceBuffer", "DeviceProperties"]) assert.ok(objects[type] instanceof exported[type]);
        gpu.dispose();
      });
    }

    test("each error code is documented, and still comes from the same cause", async () => {
      const manual = readFileSync(inRoot("docs/errors.md"), "utf8");
      assertNoneMissing(names.errorCodes, (code) => manual.includes(`"${code}"`));
      for (const code of names.errorCodes.filter((code) => code !== "internal")) {
        const gpu = await createRuntime({ backend: "dry", memoryLimit: 2 ** 20 });
        const error = await (async () => CAUSES[code](gpu, gpu.from([1])))().catch((error) => error);
        assert.deepEqual([error instanceof SluiceError, error?.code], [true, code]);
        gpu.dispose();
      }
    });

    test("each npm command exists, with its options and test steps", () => {
      const { scripts } = JSON.parse(readFileSync(inRoot("package.json"), "utf8"));
      assertNoneMissing(names.commands, (command) => command in scripts);
      // A command names the first argument that it does not know.
      for (const [command, options] of Object.entries(names.commandOptions)) {
        assert.match(complaintOf(command, [...options, "--no-such-option"]), /--no-such-option/);
      }
      assert.match(complaintOf("test", [...names.testSteps, "no-such-step"]), /no-such-step/);
    });
  });
}
