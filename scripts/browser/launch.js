import { spawn } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { chromiumCommand } from "./chromium.js";
import { firefoxCommand } from "./firefox.js";

/**
 * @typedef {"chromium" | "firefox"} BrowserName
 * @typedef {(profile: string, url: string, options: { hardware: boolean }) =>
 *   { program: string, args: string[], env?: Record<string, string> }} BrowserCommand
 */

const COMMANDS = { chromium: chromiumCommand, firefox: firefoxCommand };
const KEPT_OUTPUT_CHARS = 4000;

/**
 * Opens a URL in a headless browser with a new profile, on a software GPU unless `hardware` is set.
 * @param {BrowserName} name @param {string} url
 * @returns {{ exited: Promise<string>, close(): void }} `exited` gives the end of what the browser printed
 */
export function launchBrowser(name, url, { hardware = false } = {}) {
  const profile = mkdtempSync(join(tmpdir(), `sluice-${name}-`));
  const { program, args, env } = COMMANDS[name](profile, url, { hardware });
  // Detached, the browser leads a process group, and its children can be ended with it.
  const browser = spawn(program, args, {
    env: { ...process.env, ...env },
    stdio: ["ignore", "ignore", "pipe"],
    detached: true,
  });

  let output = "";
  browser.stderr.on("data", (chunk) => (output = (output + chunk).slice(-KEPT_OUTPUT_CHARS)));
  const exited = new Promise((resolve) => {
    browser.on("exit", () => resolve(output));
    browser.on("error", (error) => resolve(error.message));
  });

  const interrupted = () => process.exit(130);
  function close() {
    process.off("exit", close).off("SIGINT", interrupted).off("SIGTERM", interrupted);
    try {
      if (browser.pid) process.kill(-browser.pid, "SIGKILL");
    } catch {
      // It has ended already.
    }
    browser.stderr.destroy();
    rmSync(profile, { recursive: true, force: true, maxRetries: 5 });
  }
  process.on("exit", close).on("SIGINT", interrupted).on("SIGTERM", interrupted);
  return { exited, close };
}
