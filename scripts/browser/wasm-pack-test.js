// Runs the README's command as it stands. The test runner takes Chromium's flags from webdriver.json, and its time
// limits from .cargo/config.toml. Only a browser or a driver that is not on PATH needs more.
import { mkdirSync, writeFileSync } from "node:fs";
import { Failure, findOnPath, run } from "../lib/command.js";
import { inRoot } from "../lib/paths.js";
import { setUpRust } from "../setup/rust.js";
import { setUpWasmBindgen, setUpWasmPack } from "../setup/wasm-tools.js";
import { chromiumFlags } from "./chromium.js";

export function wasmPackTest() {
  setUpRust();
  setUpWasmBindgen();
  setUpWasmPack();
  const { CHROMEDRIVER, CHROME_BIN } = process.env;
  if (!CHROMEDRIVER && !findOnPath("chromedriver")) {
    throw new Failure("chromedriver is not on PATH. Install it (Debian: chromium-driver), or set CHROMEDRIVER.");
  }
  const driverFlags = CHROMEDRIVER ? ["--chromedriver", CHROMEDRIVER] : [];
  const browserSetting = CHROME_BIN ? { WASM_BINDGEN_TEST_WEBDRIVER_JSON: writeCapabilities(CHROME_BIN) } : {};
  run("wasm-pack", ["test", "--headless", "--chrome", ...driverFlags], { env: { ...process.env, ...browserSetting } });
}

/** @param {string} binary @returns {string} the path of a file like webdriver.json that names this browser */
function writeCapabilities(binary) {
  const path = inRoot("build/webdriver.json");
  mkdirSync(inRoot("build"), { recursive: true });
  writeFileSync(path, JSON.stringify({ "goog:chromeOptions": { binary, args: chromiumFlags() } }));
  return path;
}
