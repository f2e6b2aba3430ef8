// Drives the semantic search page in Chromium, as its user would.
import assert from "node:assert/strict";
import { chromium } from "playwright-core";
import { chromiumFlags, findChromium } from "../../../scripts/browser/chromium.js";
import { serveExamples } from "../../../scripts/browser/serve-examples.js";
import { inRoot } from "../../../scripts/lib/paths.js";

const PATIENCE_MS = 180_000;

/** A model's server must send this, as the hub does, because it is another origin than the page. */
export const CORS = { "Access-Control-Allow-Origin": "*" };

export async function openPage() {
  const server = await serveExamples();
  const browser = await chromium
    .launch({ executablePath: findChromium(), args: chromiumFlags() })
    .catch(async (error) => {
      await server.close();
      throw error;
    });
  const page = await browser.newPage();
  page.setDefaultTimeout(PATIENCE_MS);
  const uncaught = [];
  page.on("pageerror", (error) => uncaught.push(error.message));
  await page.goto(`${server.url}semantic-search/`);

  /** Does something that the worker answers, and gives what the page shows in the end. */
  async function outcomeOf(action) {
    const [status, alert] = [page.locator("[role=status]"), page.locator("[role=alert]")];
    for (const line of [status, alert]) await line.evaluate((element) => element.replaceChildren());
    await action();
    await status
      .filter({ hasText: /\.$/ })
      .or(alert.filter({ hasText: /./ }))
      .waitFor();
    assert.deepEqual(uncaught, []);
    assert.ok(await page.locator("progress").isHidden());
    const lines = await page.locator("ol li").allTextContents();
    const matches = lines.map((line) => ({ score: parseFloat(line), text: line.slice(line.indexOf(" ") + 1) }));
    return { status: await status.textContent(), error: await alert.textContent(), matches };
  }

  return {
    page,

    /** @param {string} url */
    async download(url) {
      await page.fill("[name=url]", url);
      return outcomeOf(() => page.click("[name=model] button"));
    },

    /** @param {string} folder */
    choose: (folder) => outcomeOf(() => page.setInputFiles("[name=folder]", folder)),

    /** @param {string} query @param {string[]} [documents] without them, those on the page */
    async search(query, documents) {
      if (documents) await page.fill("[name=documents]", documents.join("\n"));
      await page.fill("[name=query]", query);
      return outcomeOf(() => page.click("[name=search] button"));
    },

    /** Calls `embedGroups` of embed.js in the page. @param {string} url @param {string[][]} groups */
    embedGroups: (url, groups) =>
      page.evaluate(
        async ([module, ...args]) => (await import(module)).embedGroups(...args),
        [`/@fs${inRoot("tests/examples/semantic-search/embed.js")}`, url, groups],
      ),

    close: () => browser.close().finally(server.close),
  };
}
