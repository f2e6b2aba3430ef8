import assert from "node:assert/strict";
import { it } from "node:test";
import { textOf, viewReady } from "../site.js";

const ENDED = /Done|Failed|Checked|Stopped/;

async function type(page, language, text) {
  await page.getByLabel(`${language} source`).press("ControlOrMeta+a");
  await page.keyboard.insertText(text);
}

async function run(page, js) {
  await type(page, "JavaScript", js);
  await page.keyboard.press("ControlOrMeta+Enter");
  return outputOf(page);
}

async function runExample(page, label) {
  await page.selectOption("#example", { label });
  return outputOf(page);
}

async function outputOf(page) {
  await textOf(page, "#run-status", ENDED);
  return (await page.locator("#output > :is(pre, p)").allTextContents()).join("\n");
}

const underlinedLine = (page, editor) => textOf(page, `${editor} .cm-line:has(.cm-lintRange-error)`);

const coloursInImage = (page) =>
  page.locator("#output canvas").evaluate((canvas) => {
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    return new Set(new Uint32Array(data.buffer)).size;
  });

export function playground({ visit, url }) {
  it("runs every example, with numbers, plots and images", () =>
    visit("playground", {}, async (page) => {
      assert.equal(await outputOf(page), "");
      assert.ok((await coloursInImage(page)) > 100);
      assert.equal(await runExample(page, "Scale and add (numbers)"), "y = [12, 24, 36, 48]");
      assert.match(await runExample(page, "Heat along a rod (plot)"), /in the pool: 2$/);
      assert.match(await page.getAttribute("#output .chart", "aria-label"), /512 values, from .* to 82/);
      assert.match(await runExample(page, "A histogram with atomics (plot)"), /\[262144\]\n.*\[5[5-7]\]/);
      assert.equal(await runExample(page, "Reaction and diffusion (image)"), "");
      assert.ok((await coloursInImage(page)) > 100);
      assert.match(
        await runExample(page, "Built-ins: multiply, sort, scan"),
        /4, 5, 10, 11[^]*1, 4, 9, 16, 25[^]*36\.5/,
      );
      assert.match(await runExample(page, "A mistake, caught at the call"), /line 6[^]*i32/);
      assert.match(await underlinedLine(page, "#js-editor"), /launch/);
      assert.equal(await page.locator("#example option:enabled").count(), 7);
    }));

  it("underlines WGSL errors while typing, and JavaScript errors after a run", () =>
    visit("playground", {}, async (page) => {
      assert.match(await run(page, "print(1);\nlet = = 2;\nprint(3);"), /line 2\nSyntaxError/);
      assert.equal(await underlinedLine(page, "#js-editor"), "let = = 2;");
      assert.match(await run(page, "print(1);\n\nawait gpu.sync();\nmissing();"), /^1\n.*line 4\nReferenceError/);
      assert.equal(await underlinedLine(page, "#js-editor"), "missing();");

      await type(page, "WGSL", "@compute @workgroup_size(1)\nfn main() {\n  let x = nowhere;\n}");
      assert.match(await textOf(page, "#wgsl-status", /Line/), /Line 3: .*nowhere/);
      assert.equal(await textOf(page, "#wgsl-editor .cm-lintRange-error"), "nowhere");
      assert.match(await run(page, "print(1);"), /^WGSL, line 3/);
    }));

  it("stops an endless loop and a flood of output, and runs again afterwards", () =>
    visit("playground", { webgpu: "absent" }, async (page) => {
      await type(page, "JavaScript", 'print("looping"); for (;;);');
      await page.click("#run");
      await textOf(page, "#output", /looping/);
      await page.click("#stop");
      assert.equal(await textOf(page, "#run-status", ENDED), "Stopped");
      assert.equal(await page.locator("iframe").count(), 0);
      assert.match(await run(page, "for (;;) print(1);"), /at most 200 results/);
      assert.equal(await run(page, "print(6 * 7);"), "42");
    }));

  it("keeps a script from the page's origin, storage and server, and shows its text as text", () =>
    visit("playground", { webgpu: "absent", expectedError: /Content Security Policy/ }, async (page) => {
      const script = `print(origin, typeof document);
        try { indexedDB.open("notes"); } catch (error) { print(error.name); }
        await fetch("${url}icon.svg", { mode: "no-cors" }).catch((error) => print(error.name));
        print("<b>bold</b>");`;
      assert.equal(await run(page, script), "null undefined\nSecurityError\nTypeError\n<b>bold</b>");
      assert.equal(await page.locator("#output b").count(), 0);
    }));

  it("shares code by a link that runs only when asked, and survives a damaged link", () =>
    visit("playground", { webgpu: "absent", permissions: ["clipboard-read", "clipboard-write"] }, async (page) => {
      await type(page, "JavaScript", 'print("π ≈", 3.14);');
      await page.click("#share");
      await textOf(page, "#share", /Copied/);
      const link = await page.evaluate(() => navigator.clipboard.readText());

      const other = await page.context().newPage();
      await other.goto(link);
      await viewReady(other);
      assert.equal(await textOf(other, "#js-editor .cm-content"), 'print("π ≈", 3.14);');
      assert.ok(await other.isVisible("#shared-notice"));
      assert.equal(await textOf(other, "#run-status"), "Not run yet");
      assert.equal(await other.locator("iframe").count(), 0);
      await other.click("#run");
      assert.equal(await outputOf(other), "π ≈ 3.14");

      await other.goto(link.slice(0, -20));
      assert.match(await textOf(other, "#output", /link/), /This link is damaged/);
    }));

  it("checks launches and declarations without WebGPU", () =>
    visit("playground", { webgpu: "absent" }, async (page) => {
      assert.match(await outputOf(page), /1 launch passed the checks/);
      assert.match(await runExample(page, "A mistake, caught at the call"), /line 6[^]*i32/);
      assert.match(await runExample(page, "Built-ins: multiply, sort, scan"), /sorted = \[1, 3, 5, 7, 9\]/);
      await type(page, "WGSL", "// A comment.\n@group(0) @binding(0) var<storage> x array<f32>;");
      assert.match(await underlinedLine(page, "#wgsl-editor"), /var<storage> x/);
    }));
}
