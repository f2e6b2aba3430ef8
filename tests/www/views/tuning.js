import assert from "node:assert/strict";
import { it } from "node:test";
import { reload, textOf, viewReady } from "../site.js";

const OWN_KERNEL = "Your own kernel, 64 × 64 × 64";

const statusOf = (page) => page.textContent("#tuning-status");
const barsOf = (page) => page.locator(".bar").allTextContents();
const timedCount = (page) => page.locator(".bar.measured").count();

/** Presses a button that starts or stops a search, and returns the status once the search has ended. */
async function finish(page, button) {
  await page.click(button);
  await textOf(page, "#tune", /Tune/);
  return statusOf(page);
}

async function tuneFor(page, label) {
  await page.selectOption("#budget", { label });
  return finish(page, "#tune");
}

async function expectWinnerLongest(page) {
  const first = page.locator(".bar").first();
  assert.match(await first.getAttribute("class"), /best/);
  assert.equal(await page.locator(".bar.best").count(), 1);
  assert.equal(await first.locator(".bar-track").evaluate(({ style }) => style.getPropertyValue("--share")), "1");
  assert.match(await first.locator(".bar-text").textContent(), /^[\d.]+ [MG]FLOP\/s$/);
  assert.ok((await statusOf(page)).includes(await first.locator(".bar-label").textContent()));
}

export function tuning({ url, visit }) {
  it("rejects a wrong and an impossible configuration, and never lets less replace that result unasked", () =>
    visit("tuning", {}, async (page) => {
      await page.selectOption("#subject", OWN_KERNEL);
      assert.match(await tuneFor(page, "1 minute"), /^Measured/);
      assert.equal(await textOf(page, "#measured-count"), "4 of 6");
      assert.match(await textOf(page, ".bar.bad", /12×12/), /Wrong result: ./);
      assert.match(await textOf(page, ".bar.bad", /64×64/), /Failed: .*maxCompute/);
      await expectWinnerLongest(page);
      const bars = await barsOf(page);

      // The search is stopped in the task that starts it, so that it cannot end first.
      await page.evaluate(() => ["measure-again", "tune"].forEach((id) => document.getElementById(id).click()));
      await textOf(page, "#tuning-status", /^Stopped\. Your earlier result is shown again/);
      assert.deepEqual(await barsOf(page), bars);

      // On any GPU, this budget ends the search after its first configuration.
      const useTinyBudget = async () => {
        await page.locator("#budget").evaluate((select) => select.add(new Option("tiny", "1")));
        await page.selectOption("#budget", "1");
      };
      await useTinyBudget();
      await page.click("#measure-again");
      assert.match(await textOf(page, "#replace-question:visible"), /times for 4 configurations/);
      await page.click("#keep-result");
      assert.match(await finish(page, "#tune"), /^Cache hit/);
      assert.deepEqual(await barsOf(page), bars);

      // The browser drops Sluice's cache. Coming back measures nothing, and a short search leaves the result alone.
      const tools = await page.context().newCDPSession(page);
      await tools.send("Storage.clearDataForOrigin", { origin: new URL(url).origin, storageTypes: "indexeddb" });
      await reload(page);
      assert.match(await statusOf(page), /^Kept from your earlier search/);
      await useTinyBudget();
      assert.match(await finish(page, "#tune"), /your earlier result, with 4, stays on show/);
      assert.deepEqual(await barsOf(page), bars);

      await page.click("#measure-again");
      assert.match(await finish(page, "#replace-result"), /^Measured.* replaces a fuller result/);
      assert.equal(await timedCount(page), 1);
    }));

  it("says that a budget cut GEMM's search short, also from the cache, and goes on with a larger one", () =>
    visit("tuning", {}, async (page) => {
      const cutShort = /cut this search short, with \d+ configurations .* more than 1 s and press Tune\.$/;
      assert.match(await tuneFor(page, "1 second"), /^Measured/);
      assert.match(await statusOf(page), cutShort);
      const [bars, timed] = [await barsOf(page), await timedCount(page)];

      await Promise.all([page.waitForEvent("load"), page.click("#reload")]);
      await viewReady(page);
      assert.match(await statusOf(page), /^Kept from your earlier search/);
      assert.deepEqual(await barsOf(page), bars);
      assert.match(await finish(page, "#tune"), /^Cache hit/);
      assert.match(await statusOf(page), cutShort);
      assert.deepEqual(await barsOf(page), bars);

      assert.match(await tuneFor(page, "3 seconds"), /^Measured/);
      assert.ok((await timedCount(page)) > timed);
      await expectWinnerLongest(page);
    }));

  it("keeps what a stopped search measured, with no winner and no row left waiting", () =>
    visit("tuning", {}, async (page) => {
      await page.selectOption("#budget", { label: "1 minute" });
      await page.click("#tune");
      await textOf(page, ".bar.waiting", /waiting/);
      assert.match(await finish(page, "#tune"), /^Stopped\..*no winner/);
      assert.equal(await page.locator(".bar.waiting, .bar.best").count(), 0);
      assert.match(await textOf(page, "#skipped"), /\d+ skipped: the search did not finish/);
      const bars = await barsOf(page);
      assert.ok(bars.length > 0);

      await reload(page);
      assert.match(await statusOf(page), /^Kept from a search that did not finish/);
      assert.deepEqual(await barsOf(page), bars);
    }));

  it("checks each configuration without WebGPU, shows no time, and keeps each subject's result and the choices", () =>
    visit("tuning", { webgpu: "absent" }, async (page) => {
      const subjects = await page.locator("#subject option").allTextContents();
      const kept = new Map();
      for (const subject of [subjects[0], subjects.at(-1)]) {
        await page.selectOption("#subject", subject);
        assert.deepEqual(await barsOf(page), []);
        assert.match(await tuneFor(page, "3 seconds"), /^Dry mode checked/);
        assert.ok((await barsOf(page)).length > 3);
        assert.equal(await timedCount(page), 0);
        kept.set(subject, await barsOf(page));
      }

      await page.goto(`${url}#/pool`);
      await textOf(page, "#verdict");
      await page.goBack();
      await textOf(page, "#tuning-status", /^Kept from earlier/);
      await reload(page);
      assert.equal(await page.inputValue("#subject"), subjects.at(-1));
      assert.equal(await page.inputValue("#budget"), "3000");
      for (const [subject, bars] of kept) {
        await page.selectOption("#subject", subject);
        assert.deepEqual(await barsOf(page), bars);
      }
    }));
}
