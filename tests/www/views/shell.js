import assert from "node:assert/strict";
import { it } from "node:test";
import { textOf, viewReady } from "../site.js";

const VIEWS = ["Playground", "Pool", "Tuning", "Device", "Benchmark"];
const backgroundOf = (page) => page.evaluate(() => getComputedStyle(document.documentElement).backgroundColor);

export function shell({ visit }) {
  for (const [webgpu, why] of [
    ["absent", /This browser has no WebGPU/],
    ["no adapter", /offers no adapter/],
  ]) {
    it(`says why there is no WebGPU, and what to try (${webgpu})`, () =>
      visit("device", { webgpu }, async (page) => {
        assert.match(await textOf(page, "#notice"), why);
        assert.equal(await textOf(page, "#gpu-name"), "Dry mode, no GPU");
        await page.getByText("What to try").click();
        assert.ok(await page.getByText("Turn on hardware acceleration").isVisible());
      }));
  }

  it("reaches every view by keyboard, and none is wider than a phone", () =>
    visit("", { webgpu: "absent", viewport: { width: 340, height: 700 } }, async (page) => {
      const overflow = () => page.evaluate(() => document.documentElement.scrollWidth - document.body.clientWidth);
      assert.equal(await overflow(), 0);
      await page.keyboard.press("Tab");
      assert.equal(await textOf(page, ":focus"), "Skip to the content");
      await page.keyboard.press("Tab");
      for (const name of VIEWS) {
        await page.keyboard.press("Tab");
        await page.keyboard.press("Enter");
        await textOf(page, "nav [aria-current]", new RegExp(name));
        await viewReady(page);
        assert.equal(await overflow(), 0, name);
      }
    }));

  it("follows the system's theme until the visitor chooses, and remembers the choice", () =>
    visit("benchmark", { webgpu: "absent", colorScheme: "dark" }, async (page) => {
      const dark = await backgroundOf(page);
      await page.getByRole("button", { name: "Dark theme", pressed: true }).click();
      const light = await backgroundOf(page);
      assert.ok(Number(/\d+/.exec(dark)) < 50 && Number(/\d+/.exec(light)) > 200, `${dark}, ${light}`);
      await page.reload();
      await viewReady(page);
      assert.equal(await backgroundOf(page), light);
    }));
}
