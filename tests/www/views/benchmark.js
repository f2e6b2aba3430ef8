import assert from "node:assert/strict";
import { it } from "node:test";
import { downloadJson, textOf } from "../site.js";

const shownNumbers = async (page) => (await page.locator(".bar-text").allTextContents()).filter((it) => /\d/.test(it));

export function benchmark({ visit }) {
  it("shows no number until it has measured, can be stopped, and gets every result right", () =>
    visit("benchmark", {}, async (page) => {
      assert.deepEqual(await shownNumbers(page), []);
      await page.click("#measure");
      await page.getByRole("button", { name: "Stop" }).click();
      await textOf(page, "#benchmark-status", /Stopped/);

      await page.click("#measure");
      assert.match(await textOf(page, "#benchmark-status", /Done/), /Every result was right/);
      const numbers = await shownNumbers(page);
      assert.equal(numbers.length, 18);
      for (const number of numbers) assert.match(number, /^[\d.,]+ (µs|ms|s|GB\/s|[MGT]FLOP\/s)$/);
      const [label, track, text] = await Promise.all(
        ["label", "track", "text"].map((part) => page.locator(`.bar-${part}`).first().boundingBox()),
      );
      assert.ok(label.x + label.width <= track.x && track.x + track.width <= text.x, "a bar covers its words");
      const { results } = await downloadJson(page, "#save-results");
      assert.equal(results.filter(({ ms }) => ms > 0).length, 18);
    }));

  it("shows a wrong result as a failure, with no time", () =>
    visit("benchmark", {}, async (page) => {
      await page.evaluate(() => (GPUComputePassEncoder.prototype.dispatchWorkgroups = () => {}));
      await page.click("#measure");
      assert.match(await textOf(page, ".bar:first-child .bar-text", /\d/), /^Failed: element 0 is 0, not \d+$/);
    }));

  it("measures nothing without WebGPU", () =>
    visit("benchmark", { webgpu: "absent" }, async (page) => {
      assert.match(await textOf(page, "#benchmark-status"), /needs WebGPU/);
      assert.ok(await page.isDisabled("#measure"));
      assert.deepEqual(await shownNumbers(page), []);
    }));
}
