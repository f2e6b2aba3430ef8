import assert from "node:assert/strict";
import { it } from "node:test";
import { check, outputOf, runExample, sourceOf, type, underlinedLines } from "../playground-page.js";
import { textOf } from "../site.js";

const EDITORS = { WGSL: "#wgsl-editor", JavaScript: "#js-editor" };

/** Each example's finding, the lines that it underlines, the edit that mends it, and what it then prints. */
const PLANTED = {
  race: {
    finding: /^A race: WGSL, lines 9 and 11\n/,
    lines: ["tile[i] = x[group.x * 256 + i];", "if (i < half) { tile[i] += tile[i + half]; }"],
    edit: ["WGSL", "  for (", "  workgroupBarrier();\n  for ("],
    mended: "Each should be 256: [256, 256, 256, 256]",
  },
  bounds: {
    finding: /^Out of bounds: WGSL, line 10\n.*index 6, but the length is 6/,
    lines: ["let right = x[min(id.x + 1, n)];"],
    edit: ["WGSL", "+ 1, n)", "+ 1, n - 1)"],
    mended: "y = [3, 3, 5, 7, 9, 9]",
  },
  unwritten: {
    finding: /^Unwritten memory: WGSL, line 7\n/,
    lines: ["total[id.x] += today[id.x];"],
    edit: ["JavaScript", "gpu.empty", "gpu.zeros"],
    mended: "total = [11, 22, 33]",
  },
  mistake: {
    finding: /^Error: JavaScript, line 6\n.*i32/,
    lines: [],
    edit: ["JavaScript", '4], "i32"', '4], "f32"'],
    mended: "y = [2, 4, 6, 8]",
  },
};

export function playgroundCheck({ visit }) {
  for (const webgpu of ["present", "absent"]) {
    it(`finds each planted bug at its lines, and none once it is mended (WebGPU ${webgpu})`, () =>
      visit("playground?example=prints", { webgpu }, async (page) => {
        await outputOf(page);
        const loaded = await page.evaluate(() => performance.getEntriesByType("resource").map(({ name }) => name));
        assert.equal(
          loaded.some((name) => name.includes("sluice_cpu")),
          webgpu === "absent",
        );
        assert.match(await check(page), /^root, line 11, thread 0, 0, 0: turn 1 guess 1\.5\n[^]*\nroots = /);
        assert.equal(await page.locator(".print-source").count(), 8);

        for (const [id, { finding, lines, edit, mended }] of Object.entries(PLANTED)) {
          await runExample(page, id);
          assert.match(await check(page), finding);
          assert.deepEqual(await underlinedLines(page, "#wgsl-editor"), lines);
          const [language, wrong, right] = edit;
          await type(page, language, (await sourceOf(page, EDITORS[language])).replace(wrong, right));
          assert.equal(await page.locator(".cm-lintRange-error").count(), 0);
          assert.equal(await check(page), mended);
          assert.match(await textOf(page, "#run-status"), /^Done on the CPU in .*: no faults in \d launch/);
        }
        assert.equal(await page.locator("#example optgroup:nth-child(2) option").count(), Object.keys(PLANTED).length);
      }));
  }

  it("marks a fault only in the text that has it, and claims nothing that it did not check", () =>
    visit("playground?example=bounds", { webgpu: "absent" }, async (page) => {
      const checkScript = async (js) => (await type(page, "JavaScript", js), check(page));
      const launch = (kernel) => `const [x, y] = [gpu.from([1, 2]), gpu.zeros("f32", 2)];
        ${kernel}.launch({ x, y }, { threads: 2 });\n`;

      assert.match(await checkScript(`${launch('gpu.kernel("\\n" + wgsl)')}await y.read();`), /JavaScript, line 3/);
      assert.deepEqual(await underlinedLines(page, "#wgsl-editor"), []);
      assert.match(await checkScript(launch('gpu.module(wgsl).kernel("soften", { label: "a" })')), /WGSL, line 10/);
      assert.match(await checkScript(`${launch("gpu.kernel(wgsl)")}await y.read().catch(() => {});`), /WGSL, line 10/);
      assert.match(await checkScript('\nawait gpu.empty("f32", 4).read();'), /^Unwritten memory: JavaScript, line 2/);

      await checkScript("print(1);");
      assert.match(await textOf(page, "#run-status"), /no launch to check$/);
      const printed = await checkScript('gpu.elementwise("// @print(i)\\nx = 1;", { x: gpu.zeros("f32", 500) });');
      assert.match(printed, /: 99\nOnly the first 100 prints/);
    }));

  it("finds the line of an endless loop, and can be stopped before it does", () =>
    visit("playground?example=saxpy", { webgpu: "absent" }, async (page) => {
      await type(
        page,
        "WGSL",
        (await sourceOf(page, "#wgsl-editor")).replace("  y[id.x] =", "  while (a > 0) {}\n  y[id.x] ="),
      );
      await page.click("#check");
      await page.click("#stop");
      assert.equal(await textOf(page, "#run-status"), "Stopped");
      assert.match(await check(page), /^An endless loop: WGSL, line 8/);
    }));
}
