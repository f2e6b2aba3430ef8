import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { it } from "node:test";
import { decodePng, eventually, exposeDevice } from "../canvas.js";
import { goTo, reload, textOf, viewReady } from "../site.js";

/** Neither side is a multiple of a workgroup's, or of the glow's blocks. */
const [WIDTH, HEIGHT] = [61, 37];
const SMALL = { viewport: { width: 340, height: 590 } };

/** A ramp of red, stripes of green and a block of blue. */
const pattern = (x, y) => [x * 4, y % 10 < 5 ? 40 : 170, x > 20 && x < 40 && y > 9 ? 220 : 10];
const brightnessOf = ([red, green, blue]) => 0.2126 * red + 0.7152 * green + 0.0722 * blue;
const clamp = (value, most) => Math.min(Math.max(value, 0), most);
const mapPixels = (colourAt) =>
  Array.from({ length: WIDTH * HEIGHT }, (_, i) => colourAt(i % WIDTH, Math.floor(i / WIDTH)));

/** The direct two-dimensional convolution, where the view takes two passes of one dimension. */
function convolve(colourAt, reach, weightAt) {
  return (x, y) => {
    const sum = [0, 0, 0];
    for (let dy = -reach; dy <= reach; dy++) {
      for (let dx = -reach; dx <= reach; dx++) {
        const colour = colourAt(clamp(x + dx, WIDTH - 1), clamp(y + dy, HEIGHT - 1));
        colour.forEach((value, channel) => (sum[channel] += value * weightAt(dx, dy)));
      }
    }
    return sum;
  };
}

function gaussian(colourAt, radius) {
  const bell = (dx, dy) => Math.exp(-(dx * dx + dy * dy) / (2 * (radius / 2) ** 2));
  const [total] = convolve(() => [1], radius, bell)(0, 0);
  return convolve(colourAt, radius, (dx, dy) => bell(dx, dy) / total);
}

function sobel(colourAt) {
  const across = convolve(colourAt, 1, (dx, dy) => dx * (2 - Math.abs(dy)));
  const down = convolve(colourAt, 1, (dx, dy) => dy * (2 - Math.abs(dx)));
  return (x, y) => across(x, y).map((slope, channel) => clamp(Math.hypot(slope, down(x, y)[channel]), 255));
}

/** A PNG file of the colours, or with none a transparent one. */
async function pngFile(page, name, [width, height], colours = []) {
  const address = await page.evaluate(
    ([width, height, bytes]) => {
      const canvas = Object.assign(document.createElement("canvas"), { width, height });
      const context = canvas.getContext("2d", { willReadFrequently: true });
      if (bytes.length > 0) context.putImageData(new ImageData(Uint8ClampedArray.from(bytes), width), 0, 0);
      return canvas.toDataURL();
    },
    [width, height, colours.flatMap((colour) => [...colour, 255])],
  );
  return { name, mimeType: "image/png", buffer: Buffer.from(address.split(",")[1], "base64") };
}

async function savedResult(page) {
  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#image-save")]);
  return decodePng(page, await readFile(await download.path()));
}

async function assertResult(page, expected, tolerance) {
  const { width, height, at } = await savedResult(page);
  assert.deepEqual([width, height], [WIDTH, HEIGHT]);
  const errors = mapPixels((x, y) => expected(x, y).map((value, channel) => Math.abs(value - at(x, y)[channel])));
  const worst = Math.max(...errors.flat());
  assert.ok(worst <= tolerance, `a channel is off by ${worst}`);
}

/** The colours on the screen, a quarter of the way in from the left and from the right. */
async function sidesShown(page) {
  const { width, height, at } = await decodePng(page, await page.locator("#image-canvas").screenshot());
  return [at(width / 4, height * 0.7), at(width * 0.75, height * 0.7)];
}

const isGrey = (colour) => Math.max(...colour) - Math.min(...colour) <= 1;
const preset = (page, name) => page.getByRole("button", { name, exact: true }).click();

async function openPattern(page) {
  await page.setInputFiles("#source-input", await pngFile(page, "pattern.png", [WIDTH, HEIGHT], mapPixels(pattern)));
  await textOf(page, "#source-status", /pattern\.png: 61 × 37\./);
}

/** A camera that sees red on its left and blue on its right. It is refused while `window.isRefused` is set. */
function fakeCamera() {
  // A new page begins as about:blank, which is no secure context and so lacks this.
  if (!navigator.mediaDevices) return;
  navigator.mediaDevices.getUserMedia = async () => {
    if (window.isRefused) throw new DOMException("Permission denied", "NotAllowedError");
    const canvas = Object.assign(document.createElement("canvas"), { width: 64, height: 48 });
    const context = canvas.getContext("2d", { willReadFrequently: true });
    setInterval(() => {
      ["red", "blue"].forEach((fillStyle, side) =>
        Object.assign(context, { fillStyle }).fillRect(side * 32, 0, 32, 48),
      );
    }, 50);
    return (window.stream = canvas.captureStream());
  };
}

export function images({ visit }) {
  // The CPU backend runs with its checks on, so a race or a stray index in any kernel fails these too.
  for (const webgpu of ["present", "absent"]) {
    it(`filters a picture as a reference does, and counts its passes (WebGPU ${webgpu})`, () =>
      visit("images", { ...SMALL, webgpu }, async (page) => {
        assert.match(await textOf(page, "#executor"), webgpu === "present" ? /software GPU/ : /CPU backend/);
        await textOf(page, "#image-means", /\d/);
        assert.deepEqual([await textOf(page, "#pause"), await textOf(page, "#frame-rate")], ["Play", "Still"]);
        assert.equal(await page.evaluate(() => document.documentElement.scrollWidth - document.body.clientWidth), 0);

        await openPattern(page);
        await preset(page, "None");
        await assertResult(page, pattern, 0);
        const mean = mapPixels(pattern).reduce((sum, colour) => sum + Math.round(brightnessOf(colour)), 0);
        const words = (mean / WIDTH / HEIGHT).toFixed(1);
        await textOf(page, "#image-means", `${words} before, ${words} after`);
        const fewest = Number(await textOf(page, "#frame-launches"));

        await page.fill("#image-radius", "5");
        await assertResult(page, gaussian(pattern, 5), 1);
        await textOf(page, "#frame-launches", new RegExp(`^${fewest + 2}$`));

        await preset(page, "None");
        await page.fill("#image-outline", "1");
        await assertResult(page, sobel(pattern), 1);

        await preset(page, "None");
        await page.fill("#image-saturation", "-1");
        await page.fill("#image-exposure", "-1");
        await assertResult(page, (x, y) => Array(3).fill(brightnessOf(pattern(x, y)) * 0.5 ** (1 / 2.2)), 1);
        await eventually(page, async () => assert.deepEqual((await sidesShown(page)).map(isGrey), [false, true]));
        await page.press("#image-split", "Home");
        await eventually(page, async () => assert.deepEqual((await sidesShown(page)).map(isGrey), [true, true]));

        // A white square on black glows onto what is beside it, and not onto what is far away.
        const square = mapPixels((x, y) => Array(3).fill(x >= 8 && x < 16 && y >= 16 && y < 24 ? 255 : 0));
        await page.setInputFiles("#source-input", await pngFile(page, "square.png", [WIDTH, HEIGHT], square));
        await textOf(page, "#source-status", /square\.png: /);
        await preset(page, "None");
        await page.fill("#image-bloom", "2");
        const { at } = await savedResult(page);
        assert.ok(at(17, 20)[0] > 20, `${at(17, 20)}`);
        assert.deepEqual([at(6, 19), at(50, 20)], [at(17, 20), [0, 0, 0]]);
      }));
  }

  it("names what is wrong with a file, fits a huge one, and keeps the picture and the settings", () =>
    visit("images", { ...SMALL, webgpu: "absent" }, async (page) => {
      await page.setInputFiles("#source-input", await pngFile(page, "wide.png", [20_000, 2]));
      await textOf(page, "#source-status", /20,000 × 2, fitted to 4,096 × 1 /);
      const { buffer } = await pngFile(page, "", [WIDTH, HEIGHT], mapPixels(pattern));
      const dataTransfer = await page.evaluateHandle((bytes) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([Uint8Array.from(bytes)], "dropped.png", { type: "image/png" }));
        return transfer;
      }, Array.from(buffer));
      await page.dispatchEvent("h1", "drop", { dataTransfer });
      await textOf(page, "#source-status", /dropped\.png: /);

      for (const [name, mimeType, content, cause] of [
        ["notes.txt", "text/plain", "Hello", /notes\.txt is not a picture: its type is text\/plain/],
        ["cut.png", "image/png", buffer.subarray(0, 30), /cut\.png could not be decoded/],
        ["none.png", "image/png", "", /none\.png is empty/],
      ]) {
        await page.setInputFiles("#source-input", { name, mimeType, buffer: Buffer.from(content) });
        await textOf(page, "#source-problem", cause);
      }
      await preset(page, "None");
      await page.fill("#image-radius", "3");
      await page.fill("#image-split", "70");

      await goTo(page, "device");
      await goTo(page, "images");
      await assertResult(page, gaussian(pattern, 3), 1);
      await reload(page);
      await assertResult(page, gaussian(pattern, 3), 1);
      assert.equal(await page.inputValue("#image-split"), "70");

      await page.click("#source-forget");
      await textOf(page, "#source-status", /A kernel paints/);
      await reload(page);
      assert.ok(await page.isHidden("#source-file"));
    }));

  it("runs in one submit a frame that creates nothing, and goes on after a lost device", () =>
    visit("images", { ...SMALL, before: exposeDevice }, async (page) => {
      assert.match(await textOf(page, "#frame-source"), /grade\.launch[^]*gpu\.histogram/);
      await page.click("#pause");
      await textOf(page, "#frame-rate", /\d/);
      await textOf(page, "#frame-created", /^0 in the last/);
      assert.equal(await textOf(page, "#frame-submits"), "1");
      await page.click("#pause");

      await openPattern(page);
      await preset(page, "None");
      await page.evaluate(() => window.canvasDevice.destroy());
      await textOf(page, "#notice", /Sluice recovered/);
      await viewReady(page);
      await assertResult(page, pattern, 0);
    }));

  for (const webgpu of ["present", "absent"]) {
    it(`mirrors the camera when asked for, and releases it on leaving (WebGPU ${webgpu})`, () =>
      visit("images", { ...SMALL, webgpu, before: (context) => context.addInitScript(fakeCamera) }, async (page) => {
        await preset(page, "None");
        await page.evaluate(() => (window.isRefused = true));
        await page.click("#source-live");
        await textOf(page, "#source-problem", /Permission to use the camera was refused/);
        assert.equal(await textOf(page, "#source-bar [aria-pressed=true]"), "Scene");

        await page.evaluate(() => (window.isRefused = false));
        await page.click("#source-live");
        await textOf(page, "#source-status", /camera is on/);
        await eventually(page, async () => {
          const [left, right] = await sidesShown(page);
          assert.ok(left[2] > 200 && left[0] < 50 && right[0] > 200 && right[2] < 50, `${left}; ${right}`);
        });

        await goTo(page, "device");
        await goTo(page, "images");
        await textOf(page, "#source-status", /camera was released/);
        assert.equal(await page.evaluate(() => window.stream.getTracks()[0].readyState), "ended");
      }));
  }
}
