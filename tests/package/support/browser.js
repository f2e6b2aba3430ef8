import { tmpdir } from "node:os";
import { join } from "node:path";
import { launchBrowser } from "../../../scripts/browser/launch.js";
import { serveFolder } from "../../../scripts/browser/server.js";

const PATIENCE_MS = 180_000;

/**
 * Opens a URL, and gives what the page passed to `report` of fixtures/report.js.
 * @param {string} address @param {import("../../../scripts/browser/launch.js").BrowserName} [browser]
 * @returns {Promise<any>}
 */
export async function reportAt(address, browser = "chromium") {
  let resolve, reject;
  const report = new Promise((...settlers) => ([resolve, reject] = settlers));
  // A server of its own, because the page's may be a bundler's.
  const inbox = await serveFolder(join(tmpdir(), "sluice-no-files"), { onPost: (_, body) => resolve(body) });
  const url = new URL(address);
  url.searchParams.set("report", `${inbox.url}inbox`);
  const timer = setTimeout(() => reject(new Error(`${address} reported nothing`)), PATIENCE_MS);
  let instance;
  try {
    instance = launchBrowser(browser, url.href);
    instance.exited.then((output) => reject(new Error(`${browser} ended before the page did:\n${output}`)));
    return JSON.parse(await report);
  } finally {
    clearTimeout(timer);
    instance?.close();
    inbox.close();
  }
}

/**
 * As `reportAt`, for a page of a folder on a static server.
 * @param {string} folder @param {string} [page]
 * @param {{ headers?: Record<string, string>, browser?: "chromium" | "firefox" }} [options]
 */
export async function reportOf(folder, page = "", { headers = {}, browser } = {}) {
  const server = await serveFolder(folder, { headers });
  try {
    return await reportAt(server.url + page, browser);
  } finally {
    server.close();
  }
}
