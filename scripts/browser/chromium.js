import { readFileSync } from "node:fs";
import { Failure, findOnPath } from "../lib/command.js";
import { inRoot } from "../lib/paths.js";

/** What an ordinary user's browser has, but also when headless, where Linux needs Vulkan asked for. */
const HARDWARE_FLAGS = [
  "--enable-gpu",
  "--ignore-gpu-blocklist",
  ...(process.platform === "linux"
    ? ["--use-angle=vulkan", "--enable-features=Vulkan", "--disable-vulkan-surface"]
    : []),
];

export function findChromium() {
  const path = process.env.CHROME_BIN || findOnPath("chromium", "chromium-browser", "google-chrome", "chrome");
  if (!path) throw new Failure("Chromium is not on PATH. Install it (Debian: chromium), or set CHROME_BIN.");
  return path;
}

/** The flags in webdriver.json: WebGPU on SwiftShader, and no background traffic. `hardware` takes the GPU instead. */
export function chromiumFlags({ hardware = false } = {}) {
  /** @type {string[]} */
  const software = JSON.parse(readFileSync(inRoot("webdriver.json"), "utf8"))["goog:chromeOptions"].args;
  const flags = hardware
    ? [...software.filter((flag) => !/webgpu|swiftshader|Vulkan/.test(flag)), ...HARDWARE_FLAGS]
    : software;
  // Chromium refuses to start its sandbox as root.
  return process.getuid?.() === 0 ? [...flags, "--no-sandbox"] : flags;
}

/** @type {import("./launch.js").BrowserCommand} */
export function chromiumCommand(profile, url, options) {
  return {
    program: findChromium(),
    args: ["--headless", `--user-data-dir=${profile}`, ...chromiumFlags(options), url],
  };
}
