import assert from "node:assert/strict";
import { it } from "node:test";
import { textOf, viewReady } from "../site.js";

const CANVAS_ALONE = ".stage > :not(canvas) { opacity: 0 } canvas { outline: none !important }";
const SMALL = { viewport: { width: 520, height: 900 } };

/** Where the canvas's light is centred, from 0 at the left to 1 at the right. NaN if it is dark. */
async function centreOfLight(page) {
  const picture = await page.locator("#particles").screenshot({ style: CANVAS_ALONE });
  return page.evaluate(async (base64) => {
    const bitmap = await createImageBitmap(new Blob([Uint8Array.from(atob(base64), (char) => char.charCodeAt(0))]));
    const context = new OffscreenCanvas(bitmap.width, bitmap.height).getContext("2d");
    context.drawImage(bitmap, 0, 0);
    const { data, width } = context.getImageData(0, 0, bitmap.width, bitmap.height);
    let [sum, lit] = [0, 0];
    for (let i = 0; i < data.length; i += 4) {
      if (data[i + 2] > 120 && data[i + 2] > data[i] + 40) [sum, lit] = [sum + ((i / 4) % width) / width, lit + 1];
    }
    return lit > 500 ? sum / lit : NaN;
  }, picture.toString("base64"));
}

async function expectLight(page, isRight) {
  const seen = [];
  for (const deadline = Date.now() + 60_000; Date.now() < deadline; await page.waitForTimeout(400)) {
    seen.push(await centreOfLight(page));
    if (isRight(seen.at(-1))) return;
  }
  assert.fail(`the light's centre was at ${seen}`);
}

export function home({ visit }) {
  it("draws particles that follow the pointer, with the launch's source and cost", () =>
    visit("", { ...SMALL, reducedMotion: "no-preference" }, async (page) => {
      await page.hover("#particles", { position: { x: 10, y: 200 } });
      await expectLight(page, (centre) => centre < 0.36);
      assert.match(await textOf(page, "#launch-cost", /\d/), /^[\d.]+ (µs|ms)$/);
      assert.match(await textOf(page, "#launch-source"), /^gpu\.kernel\(wgsl\)\.launch\(.*\);$/);
      const loaded = await page.evaluate(() => performance.getEntriesByType("resource").map(({ name }) => name));
      assert.ok(!loaded.some((name) => name.includes("playground")), "the editors load only when opened");
    }));

  it("draws again after the device is lost", () =>
    visit("device", SMALL, async (page) => {
      await page.evaluate(() => {
        const { configure } = GPUCanvasContext.prototype;
        GPUCanvasContext.prototype.configure = function (options) {
          window.canvasDevice = options.device;
          configure.call(this, options);
        };
      });
      await page.click(".brand");
      await page.click("#pause");
      await textOf(page, "#frame-rate", /\d/);
      await page.evaluate(() => window.canvasDevice.destroy());
      await textOf(page, "#notice", /Sluice recovered/);
      await viewReady(page);
      await expectLight(page, Number.isFinite);
    }));

  it("runs a stand-in without WebGPU, starts still when asked to, and steers by keyboard", () =>
    visit("", { ...SMALL, webgpu: "absent" }, async (page) => {
      assert.match(await textOf(page, "#stage-hint"), /stand-in/);
      await page.getByRole("button", { name: "Play" }).press("Enter");
      for (let presses = 0; presses < 6; presses++) await page.press("#particles", "ArrowRight");
      await expectLight(page, (centre) => centre > 0.66);
    }));
}
