import assert from "node:assert/strict";
import { it } from "node:test";
import { textOf, viewReady } from "../site.js";

const VIEWS = ["Playground", "Images", "Sound", "Pool", "Tuning", "Device", "Benchmark", "Manual"];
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

  it("goes on without a GPU while the browser does not answer, and takes one that comes late", () => {
    const holdAnswer = () => {
      // The blank page that a tab starts with has no WebGPU.
      if (!navigator.gpu) return;
      const { requestAdapter } = GPU.prototype;
      const released = new Promise((resolve) => (window.answer = resolve));
      GPU.prototype.requestAdapter = function (options) {
        return released.then(() => requestAdapter.call(this, options));
      };
    };
    return visit("benchmark", { before: (context) => context.addInitScript(holdAnswer) }, async (page) => {
      assert.match(await textOf(page, "#notice"), /has not answered/);
      assert.equal(await textOf(page, "#gpu-name"), "Dry mode, no GPU");
      await page.evaluate(() => window.answer());
      await textOf(page, "#benchmark-status", /Ready to measure/);
      assert.match(await textOf(page, "#notice"), /has found a GPU/);
      await page.getByRole("link", { name: "Pool", exact: true }).click();
      await textOf(page, "#pool-backend", /your GPU/);
      assert.equal(await page.textContent("#notice"), "");
    });
  });

  it("says that a view did not load in that view alone, and loads it at another try", () =>
    visit("benchmark", { webgpu: "absent", expectedError: /Failed to load resource/ }, async (page) => {
      const open = (name) => page.getByRole("link", { name, exact: true }).click();
      const failure = page.getByText("This view could not start");
      await page.route(/pool-.*\.js/, (route) => route.abort());
      await open("Pool");
      await failure.waitFor();
      assert.equal(await page.locator("#measure").count(), 0);
      await open("Device");
      await textOf(page, "#match-count");
      assert.equal(await failure.count(), 0);

      await open("Pool");
      await failure.waitFor();
      await page.unrouteAll();
      await page.getByRole("button", { name: "Try again" }).click();
      await textOf(page, "#verdict", /peaks/);
    }));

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
        await textOf(page, ".top nav [aria-current]", new RegExp(name));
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
