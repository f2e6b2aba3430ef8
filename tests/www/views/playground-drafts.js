import assert from "node:assert/strict";
import { it } from "node:test";
import { outputOf, run, runExample, sourceOf, type } from "../playground-page.js";
import { reload, textOf, viewReady } from "../site.js";

const ROUTE = "playground?example=saxpy";
const OPTIONS = { webgpu: "absent", permissions: ["clipboard-read", "clipboard-write"] };

async function expectScript(page, text) {
  await textOf(page, "#js-editor .cm-content", text.split("\n")[0]);
  assert.equal(await sourceOf(page, "#js-editor"), text);
}

async function linkTo(page, js) {
  await type(page, "JavaScript", js);
  await page.click("#share");
  await textOf(page, "#share", /Copied/);
  return page.evaluate(() => navigator.clipboard.readText());
}

export function playgroundDrafts({ visit, url }) {
  for (const webgpu of ["present", "absent"]) {
    it(`keeps edits across a reload, other examples and other views (WebGPU ${webgpu})`, () =>
      visit(ROUTE, { webgpu }, async (page) => {
        await type(page, "WGSL", "// mine");
        await type(page, "JavaScript", 'print("first");');
        await reload(page);
        await expectScript(page, 'print("first");');
        assert.equal(await sourceOf(page, "#wgsl-editor"), "// mine");
        assert.equal(await textOf(page, "#run-status"), "Not run yet");

        await runExample(page, "prints");
        assert.equal(await run(page, 'print("second");'), "second");
        await page.getByRole("link", { name: "Benchmark", exact: true }).click();
        await textOf(page, "#benchmark-status");
        await page.getByRole("link", { name: "Playground", exact: true }).click();
        await expectScript(page, 'print("second");');
        assert.equal(await outputOf(page), "second");

        await page.selectOption("#example", { label: "Scale and add (numbers), edited" });
        await reload(page);
        await expectScript(page, 'print("first");');
      }));
  }

  it("resets an example, and undoes that", () =>
    visit(ROUTE, OPTIONS, async (page) => {
      const original = await sourceOf(page, "#js-editor");
      assert.ok(await page.isDisabled("#reset"));
      await type(page, "JavaScript", "print(1);");
      await page.click("#reset");
      await expectScript(page, original);
      assert.equal(await textOf(page, "#example option:checked"), "Scale and add (numbers)");
      await page.getByLabel("JavaScript source").press("ControlOrMeta+z");
      await reload(page);
      await expectScript(page, "print(1);");
    }));

  it("opens a link without running it, and keeps the edits on both sides of it", () =>
    visit(ROUTE, OPTIONS, async (page) => {
      const link = await linkTo(page, 'print("π ≈", 3.14);');
      await type(page, "JavaScript", 'print("my own");');
      await reload(page);
      await expectScript(page, 'print("my own");');

      await page.goto(link);
      await expectScript(page, 'print("π ≈", 3.14);');
      assert.ok(await page.isVisible("#shared-notice"));
      assert.equal(await textOf(page, "#run-status"), "Not run yet");
      assert.equal(await page.locator("iframe").count(), 0);
      await page.click("#run");
      assert.equal(await outputOf(page), "π ≈ 3.14");

      await type(page, "JavaScript", 'print("theirs, edited");');
      await reload(page);
      await expectScript(page, 'print("theirs, edited");');
      await page.goBack();
      await expectScript(page, 'print("my own");');
      await page.selectOption("#example", { label: "From a link, edited" });
      await expectScript(page, 'print("theirs, edited");');

      await page.goto(link.slice(0, -20));
      await textOf(page, "#output", /This link is damaged/);
      await expectScript(page, 'print("theirs, edited");');
    }));

  it("follows what is typed in another tab, so that neither overwrites the other", () =>
    visit(ROUTE, OPTIONS, async (page) => {
      const other = await page.context().newPage();
      await other.goto(`${url}#/${ROUTE}`);
      await viewReady(other);
      await type(other, "JavaScript", 'print("other tab");');
      await expectScript(page, 'print("other tab");');
    }));

  it("says so when the browser stores nothing, and keeps the edits while the page is open", () =>
    visit(ROUTE, OPTIONS, async (page) => {
      await page.evaluate(() => {
        Storage.prototype.setItem = () => {
          throw new DOMException("full", "QuotaExceededError");
        };
      });
      await type(page, "JavaScript", "print(1);");
      assert.ok(await page.isVisible("#unkept-notice"));
      await runExample(page, "prints");
      await page.selectOption("#example", "saxpy");
      await expectScript(page, "print(1);");
    }));
}
