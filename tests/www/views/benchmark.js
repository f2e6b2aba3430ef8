import assert from "node:assert/strict";
import { it } from "node:test";
import { downloadJson, goTo, textOf } from "../site.js";

const shownNumbers = async (page) => (await page.locator(".bar-text").allTextContents()).filter((it) => /\d/.test(it));

export function benchmark({ visit }) {
  it("shows no number until it has measured, marks a stopped run, keeps each run, and gets every result right", () =>
    visit("benchmark", {}, async (page) => {
      assert.deepEqual(await shownNumbers(page), []);
      await page.click("#measure");
      await textOf(page, ".bar.measured");
      await page.getByRole("button", { name: "Stop" }).click();
      await textOf(page, "#benchmark-status", /is partial: it stopped after \d+ of 30/);
      const partial = await downloadJson(page, "#save-results");
      assert.deepEqual([partial.isComplete, partial.planned], [false, 30]);
      assert.equal(await page.getByText("not measured").count(), 30 - partial.results.length);

      await page.click("#measure");
      assert.match(await textOf(page, "#benchmark-status", /is complete/), /Every result was right/);
      const numbers = await shownNumbers(page);
      assert.equal(numbers.length, 30);
      for (const number of numbers) assert.match(number, /^[\d.,]+ (µs|ms|s|GB\/s|[MGT]FLOP\/s)$/);
      const [label, track, text] = await Promise.all(
        ["label", "track", "text"].map((part) => page.locator(`.bar-${part}`).first().boundingBox()),
      );
      assert.ok(label.x + label.width <= track.x && track.x + track.width <= text.x, "a bar covers its words");
      const { results, isComplete } = await downloadJson(page, "#save-results");
      assert.deepEqual([results.filter(({ ms }) => ms > 0).length, isComplete], [30, true]);

      // A run that the visitor walks away from is kept as partial, beside the complete one.
      await page.click("#measure");
      await textOf(page, ".bar.measured");
      await goTo(page, "device");
      await goTo(page, "benchmark");
      await textOf(page, "#benchmark-status", /is partial/);
      await page.reload();
      await textOf(page, "#benchmark-status", /is partial/);
      await page.selectOption("#runs", { index: 1 });
      assert.deepEqual(await shownNumbers(page), numbers);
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
