// Plain `wasm-pack test --headless --chrome` gets WebGPU too: its runner gives Chromium the flags in the
// checkout's webdriver.json. This adds what depends on the machine: the tools, the browser's path, the sandbox.
import { mkdirSync, writeFileSync } from "node:fs";
import { Failure, findOnPath, run } from "../lib/command.js";
import { inRoot } from "../lib/paths.js";
import { setUpRust, setUpWasmBindgen, setUpWasmPack } from "../setup/toolchain.js";
import { chromiumFlags, findChromium } from "./chromium.js";

export function wasmPackTest() {
  setUpRust();
  setUpWasmBindgen();
  setUpWasmPack();
  const driver = process.env.CHROMEDRIVER || findOnPath("chromedriver");
  if (!driver)
    throw new Failure("chromedriver is not on PATH. Install it (Debian: chromium-driver), or set CHROMEDRIVER.");

  const capabilities = inRoot("build/webdriver.json");
  mkdirSync(inRoot("build"), { recursive: true });
  writeFileSync(
    capabilities,
    JSON.stringify({ "goog:chromeOptions": { binary: findChromium(), args: chromiumFlags() } }),
  );
  run("wasm-pack", ["test", "--headless", "--chrome", "--mode", "no-install", "--chromedriver", driver], {
    env: { WASM_BINDGEN_TEST_TIMEOUT: "300", ...process.env, WASM_BINDGEN_TEST_WEBDRIVER_JSON: capabilities },
  });
}
