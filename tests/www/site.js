// Builds the site, serves it below the root as a plain static host would, and opens its pages in Chromium.
import assert from "node:assert/strict";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { chromium } from "playwright-core";
import { build } from "vite";
import { chromiumFlags, findChromium } from "../../scripts/browser/chromium.js";
import { serveFolder } from "../../scripts/browser/server.js";
import { inRoot } from "../../scripts/lib/paths.js";
import { packForSite } from "../../scripts/lib/site-package.js";

const BASE = "some/base/";
/** Without these, headless Chromium cannot show a WebGPU canvas. */
const CANVAS_FLAGS = ["--use-angle=swiftshader", "--enable-features=Vulkan", "--use-vulkan=swiftshader"];
const PATIENCE_MS = 60_000;

export async function openSite() {
  const folder = await mkdtemp(join(tmpdir(), "sluice-site-"));
  packForSite();
  await build({ root: inRoot("www"), logLevel: "warn", build: { outDir: `${folder}/${BASE}` } });
  const server = await serveFolder(folder, { headers: {} });
  const url = server.url + BASE;
  const browser = await chromium
    .launch({ executablePath: findChromium(), args: [...chromiumFlags(), ...CANVAS_FLAGS] })
    .catch((error) => {
      server.close();
      throw error;
    });

  /**
   * Runs `body` on a new page with empty storage. Fails on a console error, and on any request outside the site.
   * `webgpu` is "present", "absent", "no adapter" or "compatibility". `expectedError` matches a console error that is no fault.
   * `before` gets the context before the page opens. Other options go to Playwright's context.
   */
  async function visit(route, { webgpu = "present", expectedError, before, ...options }, body) {
    const context = await browser.newContext({ reducedMotion: "reduce", ...options });
    context.setDefaultTimeout(PATIENCE_MS);
    const problems = [];
    context.on("console", (message) => {
      if (message.type() === "error" && !expectedError?.test(message.text())) problems.push(message.text());
    });
    context.on("weberror", (error) => problems.push(String(error.error())));
    context.on("request", (request) => {
      if (![url, "blob:", "data:"].some((start) => request.url().startsWith(start))) problems.push(request.url());
    });
    if (webgpu === "absent") await context.addInitScript(() => delete Navigator.prototype.gpu);
    if (webgpu === "no adapter") {
      await context.addInitScript(() => navigator.gpu && (navigator.gpu.requestAdapter = async () => null));
    }
    if (webgpu === "compatibility") await context.addInitScript(offerOnlyCompatibility);
    try {
      await before?.(context);
      const page = await context.newPage();
      await page.goto(`${url}#/${route}`);
      await viewReady(page);
      await body(page);
    } finally {
      await context.close();
      if (problems.length > 0) console.error(problems);
    }
    assert.deepEqual(problems, []);
  }

  async function close() {
    await browser.close().finally(server.close);
    await rm(folder, { recursive: true });
  }
  return { url, visit, close };
}

/** Runs in the page. A device stays in compatibility mode unless it asks for the core features and higher limits. */
function offerOnlyCompatibility() {
  if (!navigator.gpu) return;
  const { requestAdapter } = GPU.prototype;
  const { requestDevice } = GPUAdapter.prototype;
  GPU.prototype.requestAdapter = async function (options) {
    return options?.featureLevel === "compatibility" ? requestAdapter.call(this, options) : null;
  };
  GPUAdapter.prototype.requestDevice = function () {
    return requestDevice.call(this);
  };
}

export const viewReady = (page) => page.locator('main[aria-busy="false"]').waitFor();

export const reload = (page) => page.reload().then(() => viewReady(page));

export async function goTo(page, route) {
  await page.click(`nav a[href="#/${route}"]`);
  await page.locator(`nav a[href="#/${route}"][aria-current]`).waitFor();
  await viewReady(page);
}

/** Waits until an element's text matches, and returns the text. */
export async function textOf(page, selector, pattern = /./) {
  const found = page.locator(selector, { hasText: pattern }).first();
  try {
    return await found.textContent();
  } catch (cause) {
    const texts = await page.locator(selector).allTextContents();
    throw new Error(`${selector} never matched ${pattern}; it holds ${JSON.stringify(texts)}`, { cause });
  }
}

export async function downloadJson(page, button) {
  const [download] = await Promise.all([page.waitForEvent("download"), page.click(button)]);
  return JSON.parse(await readFile(await download.path(), "utf8"));
}
