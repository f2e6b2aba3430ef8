import assert from "node:assert/strict";
import { it } from "node:test";
import { ENDED, outputOf, run, runExample, type, underlinedLines } from "../playground-page.js";
import { textOf } from "../site.js";

const coloursInImage = (page) =>
  page.locator("#output canvas").evaluate((canvas) => {
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    return new Set(new Uint32Array(data.buffer)).size;
  });

export function playground({ visit, url }) {
  for (const [webgpu, done] of [
    ["present", /^Done in/],
    ["absent", /^Done on the CPU/],
  ]) {
    it(`runs every example, with numbers, plots and images (WebGPU ${webgpu})`, () =>
      visit("playground", { webgpu }, async (page) => {
        assert.equal(await outputOf(page), "");
        assert.match(await textOf(page, "#run-status"), done);
        assert.ok((await coloursInImage(page)) > 100);
        assert.equal(await runExample(page, "saxpy"), "y = [12, 24, 36, 48]");
        assert.match(await runExample(page, "heat"), /in the pool: 2$/);
        assert.match(await page.getAttribute("#output .chart", "aria-label"), /512 values, from .* to 82/);
        assert.match(await runExample(page, "histogram"), /\[262144\]\n.*\[5[5-7]\]/);
        assert.equal(await runExample(page, "coral"), "");
        assert.ok((await coloursInImage(page)) > 100);
        assert.match(await runExample(page, "builtins"), /4, 5, 10, 11[^]*1, 4, 9, 16, 25[^]*\[36\.5, 25\.5\]/);
        assert.match(await page.getAttribute("#output .chart", "aria-label"), /257 values, from 0 to 256$/);
        assert.match(await runExample(page, "prints"), /roots = \[1\.41421\d*, 3\.0000\d*\]$/);
        assert.equal(await page.locator("#example optgroup:first-child option").count(), 7);
      }));

    it(`marks a kernel that is too large for the device at its line (WebGPU ${webgpu})`, () =>
      visit("playground?example=saxpy", { webgpu }, async (page) => {
        await type(page, "WGSL", "// fn big() has a @workgroup_size.\n@compute\n@workgroup_size(4096)\nfn big() {}");
        assert.match(await textOf(page, "#wgsl-status", /Line/), /^Line 3: .*4096, over the limit/);
        assert.deepEqual(await underlinedLines(page, "#wgsl-editor"), ["@workgroup_size(4096)"]);
        await type(
          page,
          "WGSL",
          "var<workgroup> a: array<f32, 99999>;\n@compute @workgroup_size(1)\nfn big() { a[0] = 1; }",
        );
        assert.match(await textOf(page, "#wgsl-status", /memory/), /^Line 3/);
        await type(page, "WGSL", "// A comment.\n@group(0) @binding(0) var<storage> x array<f32>;");
        await textOf(page, "#wgsl-status", /^Line 2/);
        await type(page, "WGSL", "override N: u32;\n@compute @workgroup_size(N) fn main() {}");
        await textOf(page, "#wgsl-status", /It compiles|No errors/);
        assert.deepEqual(await underlinedLines(page, "#wgsl-editor"), []);
      }));

    it(`waits for a script that does not await its own main() (WebGPU ${webgpu})`, () =>
      visit("playground?example=saxpy", { webgpu }, async (page) => {
        const main = (ending) => `async function main() {
          const [x, y] = [gpu.from([1]), gpu.zeros("f32", 1)];
          await gpu.kernel(wgsl).compile();
          for (let round = 0; round < 3; round++) {
            gpu.kernel(wgsl).launch({ a: 2, x, y }, { threads: 1 });
            print(await y.read());
            await new Promise((resolve) => setTimeout(resolve, 100));
          }
          ${ending}
        }
        main();`;
        assert.equal(await run(page, main('print("end");')), "[2]\n[4]\n[6]\nend");
        assert.match(await run(page, main("missing();")), /\[6\]\n.*line 9\nReferenceError/);
        const ticks = "let n = 0; const id = setInterval(() => (++n > 2 ? clearInterval(id) : print(n)), 50);";
        assert.equal(await run(page, ticks), "1\n2");

        // The sandbox cannot see this wait, and still loses nothing.
        await run(page, 'AbortSignal.timeout(500).onabort = () => print("late");');
        await textOf(page, "#output", /late/);
        await textOf(page, "#run-status", /Done/);
      }));
  }

  it("keeps Run in sight beside each editor on a phone, and brings the result into sight", () =>
    visit("playground?example=saxpy", { webgpu: "absent", viewport: { width: 390, height: 700 } }, async (page) => {
      const isInSight = (selector) =>
        page.locator(selector).evaluate((found) => {
          const { left, top, width, height } = found.getBoundingClientRect();
          return found.contains(document.elementFromPoint(left + width / 2, top + height / 2));
        });
      for (const editor of ["#js-editor", "#wgsl-editor"]) {
        await page.locator(editor).evaluate((found) => found.scrollIntoView({ block: "center" }));
        assert.ok(await isInSight("#run"), editor);
      }
      await page.click("#run");
      await outputOf(page);
      assert.ok(await isInSight("#output pre"));
    }));

  it("says how to get out of a kernel that does not end", () =>
    visit("playground?example=saxpy", {}, async (page) => {
      // A kernel that really never ended would take this browser's GPU from the other tests.
      await type(page, "JavaScript", "await new Promise(() => {});");
      await page.click("#run");
      assert.match(await textOf(page, "#output .notice"), /If a kernel never ends[^]*your code is kept/);
      await page.click("#stop");
      assert.equal(await textOf(page, "#run-status"), "Stopped");
      assert.equal(await page.locator("#output .notice").count(), 1);
      assert.equal(await run(page, "print(1);"), "1");
    }));

  it("underlines WGSL errors while typing, and JavaScript errors after a run", () =>
    visit("playground?example=saxpy", {}, async (page) => {
      assert.match(await run(page, "print(1);\nlet = = 2;\nprint(3);"), /line 2\nSyntaxError/);
      assert.deepEqual(await underlinedLines(page, "#js-editor"), ["let = = 2;"]);
      assert.match(await run(page, "print(1);\n\nawait gpu.sync();\nmissing();"), /^1\n.*line 4\nReferenceError/);
      assert.deepEqual(await underlinedLines(page, "#js-editor"), ["missing();"]);

      await type(page, "WGSL", "@compute @workgroup_size(1)\nfn main() {\n  let x = nowhere;\n}");
      assert.match(await textOf(page, "#wgsl-status", /Line/), /Line 3: .*nowhere/);
      assert.equal(await textOf(page, "#wgsl-editor .cm-lintRange-error"), "nowhere");
      assert.match(await run(page, "print(1);"), /^Error: WGSL, line 3/);
    }));

  it("stops an endless loop and a flood of output, and runs again afterwards", () =>
    visit("playground?example=saxpy", { webgpu: "absent" }, async (page) => {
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
    visit("playground?example=saxpy", { webgpu: "absent", expectedError: /Content Security Policy/ }, async (page) => {
      const script = `print(origin, typeof document);
        try { indexedDB.open("notes"); } catch (error) { print(error.name); }
        await fetch("${url}icon.svg", { mode: "no-cors" }).catch((error) => print(error.name));
        print("<b>bold</b>");`;
      assert.equal(await run(page, script), "null undefined\nSecurityError\nTypeError\n<b>bold</b>");
      assert.equal(await page.locator("#output b").count(), 0);
    }));
}
