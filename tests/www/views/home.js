import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { it } from "node:test";
import { decodePng, eventually, exposeDevice } from "../canvas.js";
import { textOf, viewReady } from "../site.js";

const CANVAS_ALONE = ".stage > :not(canvas) { opacity: 0 } canvas { outline: none !important }";
const SMALL = { viewport: { width: 520, height: 900 } };

/** `centre` goes from 0 at the left to 1 at the right, and is NaN in the dark. `cells` are the lit ones of 10 × 10. */
async function lightOf(page) {
  const picture = await page.locator("#particles").screenshot({ style: CANVAS_ALONE });
  const { width, height, at } = await decodePng(page, picture);
  const cells = new Set();
  let [sum, lit] = [0, 0];
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const [red, , blue] = at(x, y);
      if (blue <= 120 || blue <= red + 40) continue;
      [sum, lit] = [sum + x / width, lit + 1];
      cells.add(Math.floor((x / width) * 10) + 10 * Math.floor((y / height) * 10));
    }
  }
  return { centre: lit > 500 ? sum / lit : NaN, cells: cells.size };
}

const expectLight = (page, isRight) =>
  eventually(page, async () => {
    const light = await lightOf(page);
    assert.ok(isRight(light), `the light was ${JSON.stringify(light)}`);
  });

export function home({ visit }) {
  it("offers the package with a line that installs it, and the manual in one click", () =>
    visit("", { webgpu: "absent" }, async (page) => {
      const app = mkdtempSync(join(tmpdir(), "sluice-app-"));
      try {
        const [download] = await Promise.all([page.waitForEvent("download"), page.click("#download")]);
        await download.saveAs(join(app, download.suggestedFilename()));
        writeFileSync(join(app, "package.json"), "{}");
        const [program, ...args] = (await textOf(page, "#install")).split(" ");
        execFileSync(program, [...args, "--offline", "--no-audit"], { cwd: app });
        const script = `import { createRuntime } from "sluice-gpu";
          console.log(String(await (await createRuntime({ backend: "dry" })).from([1, 2]).read()));`;
        assert.equal(String(execFileSync("node", ["--input-type=module", "-e", script], { cwd: app })), "1,2\n");
      } finally {
        rmSync(app, { recursive: true });
      }
      await page.getByRole("link", { name: "Read the manual" }).click();
      await textOf(page, "main", /createRuntime/);
    }));

  it("fills the stage again after the pointer has swept the drops together", () =>
    visit("", { ...SMALL, webgpu: "absent", reducedMotion: "no-preference" }, async (page) => {
      for (const x of [5, 480, 5, 480]) {
        await page.hover("#particles", { position: { x, y: 200 } });
        await page.waitForTimeout(1000);
      }
      await page.hover("#particles");
      await expectLight(page, ({ centre, cells }) => Math.abs(centre - 0.5) < 0.06 && cells > 65);
    }));

  it("draws on a device that has only compatibility mode", () =>
    visit("", { ...SMALL, webgpu: "compatibility" }, async (page) => {
      assert.match(await textOf(page, "#gpu-name"), /software/);
      await page.click("#pause");
      await textOf(page, "#frame-rate", /\d/);
      await expectLight(page, ({ cells }) => cells > 30);
    }));

  it("draws particles that follow the pointer, with the launch's source and cost", () =>
    visit("", { ...SMALL, reducedMotion: "no-preference" }, async (page) => {
      await page.hover("#particles", { position: { x: 10, y: 200 } });
      await expectLight(page, ({ centre }) => centre < 0.36);
      assert.match(await textOf(page, "#frame-cost", /\d/), /^[\d.]+ (µs|ms)$/);
      assert.match(await textOf(page, "#launch-source"), /^gpu\.kernel\(wgsl\)\.launch\(.*\);$/);
      const loaded = await page.evaluate(() => performance.getEntriesByType("resource").map(({ name }) => name));
      assert.ok(!loaded.some((name) => name.includes("playground")), "the editors load only when opened");
    }));

  it("draws again after the device is lost", () =>
    visit("", { ...SMALL, before: exposeDevice }, async (page) => {
      await page.click("#pause");
      await textOf(page, "#frame-rate", /\d/);
      await page.evaluate(() => window.canvasDevice.destroy());
      await textOf(page, "#notice", /Sluice recovered/);
      await viewReady(page);
      await expectLight(page, ({ centre }) => Number.isFinite(centre));
    }));

  it("runs a stand-in without WebGPU, starts still when asked to, and steers by keyboard", () =>
    visit("", { ...SMALL, webgpu: "absent" }, async (page) => {
      assert.match(await textOf(page, "#stage-hint"), /stand-in/);
      await page.getByRole("button", { name: "Play" }).press("Enter");
      for (let presses = 0; presses < 6; presses++) await page.press("#particles", "ArrowRight");
      await expectLight(page, ({ centre }) => centre > 0.66);
    }));
}
