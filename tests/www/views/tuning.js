import assert from "node:assert/strict";
import { it } from "node:test";
import { textOf } from "../site.js";

const OWN_KERNEL = { label: "Your own kernel, 64 × 64 × 64" };
const ENDED = /Measured|Cache hit|Dry mode checked|failed|Stopped/;

export function tuning({ visit }) {
  it("rejects a wrong and an impossible configuration, with their reasons", () =>
    visit("tuning", {}, async (page) => {
      await page.selectOption("#subject", OWN_KERNEL);
      await page.selectOption("#budget", { label: "1 minute" });
      await page.click("#tune");
      assert.match(await textOf(page, "#tuning-status", ENDED), /^Measured/);
      assert.equal(await textOf(page, "#measured-count"), "4 of 6");
      assert.match(await textOf(page, ".bar.bad", /12×12/), /Wrong result: ./);
      assert.match(await textOf(page, ".bar.bad", /64×64/), /Failed: .*maxCompute/);
    }));

  it("draws GEMM's bars, finds the winner in the cache after a reload, and can be stopped", () =>
    visit("tuning", {}, async (page) => {
      await page.selectOption("#budget", { label: "3 seconds" });
      await page.click("#tune");
      assert.match(await textOf(page, "#tuning-status", ENDED), /^Measured/);
      const winner = await textOf(page, ".bar.best .bar-label");
      assert.match(await textOf(page, ".bar.best .bar-text"), /^[\d.]+ [MG]FLOP\/s$/);

      await Promise.all([page.waitForEvent("load"), page.click("#reload")]);
      assert.match(await textOf(page, "#tuning-status", ENDED), /^Cache hit/);
      assert.equal(await textOf(page, ".bar.best .bar-label"), winner);

      await page.click("#tune");
      assert.match(await textOf(page, "#tuning-status", ENDED), /^Cache hit/);

      await page.getByRole("button", { name: "Measure again" }).click();
      await page.getByRole("button", { name: "Stop" }).click();
      assert.equal(await textOf(page, "#tuning-status", ENDED), "Stopped.");
    }));

  it("checks each configuration without WebGPU, and shows no time", () =>
    visit("tuning", { webgpu: "absent" }, async (page) => {
      await page.click("#tune");
      assert.match(await textOf(page, "#tuning-status", ENDED), /^Dry mode checked/);
      assert.ok((await page.locator(".bar").count()) > 3);
      assert.equal(await page.locator(".bar.measured").count(), 0);
    }));
}
