import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { test } from "node:test";
import { fixture, runIn } from "../support/app.js";
import { SAXPY_RESULT } from "../support/saxpy.js";
import { createAppWithTools } from "../support/tools.js";

/** Where Debian's Chromium keeps it. Elsewhere, set VK_DRIVER_FILES or use the machine's GPU. */
const SWIFTSHADER = "/usr/lib/chromium/vk_swiftshader_icd.json";
const env = !process.env.VK_DRIVER_FILES && existsSync(SWIFTSHADER) ? { VK_DRIVER_FILES: SWIFTSHADER } : {};

const app = createAppWithTools({ files: { "main.js": fixture("node-webgpu.js"), "saxpy.js": fixture("saxpy.js") } });

/** Node must also exit by itself. @param {string} name */
const resultOf = (name) => JSON.parse(runIn(app, process.execPath, ["main.js", name], { env, timeout: 60_000 }).stdout);

test("Node runs a kernel through the webgpu package, and exits with the runtime undisposed", () => {
  assert.deepEqual(resultOf("undisposed"), SAXPY_RESULT);
});

test("Node passes textures, views and samplers to kernels", () => {
  assert.deepEqual(resultOf("textures"), [50, 60, 70, 80]);
});

test("Node shares its own device, and copies from its GPUBuffer", () => {
  assert.deepEqual(resultOf("ownDevice"), [7, 9]);
});

test("Node uploads views of a SharedArrayBuffer, on which the package's own writeBuffer crashes", () => {
  assert.deepEqual(
    resultOf("sharedMemory"),
    [3, 300, 5000].flatMap((length) => Array(4).fill(length)),
  );
});
