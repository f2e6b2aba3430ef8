import assert from "node:assert/strict";
import { existsSync, readFileSync, readdirSync } from "node:fs";
import { it } from "node:test";
import { inRoot } from "../../../scripts/lib/paths.js";
import { textOf } from "../site.js";

const PHONE = { width: 340, height: 700 };

/** Does something that changes the address, and waits until the view has been drawn for it. */
async function navigate(page, action) {
  await page.evaluate(() => (document.querySelector("#manual-page").dataset.isOld = ""));
  await action();
  await page.locator('main[aria-busy="false"] #manual-page:not([data-is-old])').waitFor();
}

const topOf = (locator) => locator.evaluate((element) => Math.round(element.getBoundingClientRect().top));

/** Runs in the page. It follows every link from the overview on, and describes each page that it reaches. */
async function walk() {
  const pages = {};
  const view = document.querySelector("main");
  const all = (selector) => [...view.querySelectorAll(selector)];
  const routes = new Set(["#/manual"]);
  for (const route of routes) {
    if (route !== location.hash) {
      location.hash = route;
      await new Promise((resolve) => addEventListener("hashchange", resolve, { once: true }));
      while (view.ariaBusy === "true") await new Promise((resolve) => setTimeout(resolve));
    }
    await Promise.all(all("img").map((image) => image.decode()));
    const links = all("a").map((link) => link.getAttribute("href"));
    pages[route] = {
      heading: view.querySelector("h1")?.textContent,
      title: document.title,
      links,
      ids: all("[id]").map(({ id }) => id),
      unlinked: all(".unlinked").map(({ title }) => title),
      overflow: document.documentElement.scrollWidth - document.body.clientWidth,
    };
    for (const link of links) if (link.startsWith("#")) routes.add(link.replace(/[?&]section=.*/, ""));
  }
  return pages;
}

export function manual({ url, visit }) {
  it("reaches every page, on which every link and image leads somewhere, and none is wider than a phone", () =>
    visit("manual", { webgpu: "absent", viewport: PHONE }, async (page) => {
      const pages = await page.evaluate(walk);
      for (const [route, { heading, title, links, unlinked, overflow }] of Object.entries(pages)) {
        assert.ok(heading && heading !== "No such page", `${route} exists`);
        assert.equal(title, route === "#/manual" ? "Manual · Sluice" : `${heading} · Manual · Sluice`);
        assert.equal(overflow, 0, route);
        for (const link of links.filter((link) => !link.startsWith("http"))) {
          const [target, section] = link.split(/[?&]section=/);
          assert.ok(pages[target], `${link}, on ${route}`);
          if (section)
            assert.ok(pages[target].ids.includes(`section-${decodeURIComponent(section)}`), `${link}, on ${route}`);
        }
        // Only what the site does not hold, such as the crate's source, may be named without a link.
        for (const path of unlinked) {
          assert.ok(existsSync(inRoot(path)) && !/^(docs|examples)\b/.test(path), `${path}, on ${route}`);
        }
      }
      const docs = readdirSync(inRoot("docs")).flatMap((name) => /^(.+)\.md$/.exec(name)?.[1] ?? []);
      for (const name of [...docs, "LICENSE", "examples", "examples/blur", "examples/blur/blur.wgsl"]) {
        assert.ok(pages[`#/manual?page=${name}`], `some link leads to ${name}`);
      }
    }));

  it("lists the README's pages, and loads each only when it is opened", () =>
    visit("manual", { webgpu: "absent" }, async (page) => {
      const tables = readFileSync(inRoot("README.md"), "utf8")
        .split(/^## /m)
        .find((part) => part.startsWith("Docs"));
      const names = [...tables.matchAll(/^\| *\[(.+?)\]/gm)].map(([, name]) => name.replaceAll("`", ""));
      assert.deepEqual(await page.locator("#manual-nav a").allTextContents(), ["Overview", ...names]);

      const request = page.waitForRequest(/assets\/kernels-/);
      await navigate(page, () => page.click('#manual-nav a[href$="=kernels"]'));
      await request;
      assert.equal(await page.getAttribute("#manual-nav [aria-current]", "href"), "#/manual?page=kernels");
      assert.ok((await page.locator("#manual-page pre .syntax-keyword").count()) > 0);
    }));

  it("opens at a section, and returns to the reader's place after Back, Forward and a reload", () =>
    visit("manual?page=api&section=runtimetunable", {}, async (page) => {
      const heading = page.locator("#section-runtimetunable");
      assert.ok(Math.abs(await topOf(heading)) < 40);
      assert.equal(await textOf(page, ":focus"), "Runtime.tunable");

      await page.evaluate(() => scrollBy(0, 900));
      const place = await topOf(heading);
      await navigate(page, () => page.click('#manual-nav a[href="#/manual"]'));
      assert.equal(await page.evaluate(() => scrollY), 0);
      await page.evaluate(() => new Promise((resolve) => ((onscroll = resolve), scrollTo(0, 1200))));
      await navigate(page, () => page.goBack());
      assert.equal(await topOf(heading), place);
      await navigate(page, () => page.reload());
      assert.equal(await topOf(heading), place);
      await navigate(page, () => page.goForward());
      assert.equal(await page.evaluate(() => scrollY), 1200);
    }));

  it("says so when a page or a section does not exist, and shows its name as text", () =>
    visit("manual?page=<img src=x>", { webgpu: "absent" }, async (page) => {
      assert.match(await textOf(page, "#manual-page p"), /no page “<img src=x>”/);
      assert.equal(await page.title(), "No such page · Manual · Sluice");
      await navigate(page, () => page.goto(`${url}#/manual?page=api&section=nowhere`));
      assert.match(await textOf(page, "#manual-page .notice"), /no section “nowhere”/);
    }));

  it("folds its contents on a phone, and is read by keyboard", () =>
    visit("manual", { webgpu: "absent", viewport: PHONE }, async (page) => {
      assert.ok(await page.locator("#manual-nav").isHidden());
      await page.press("#manual-contents summary", "Enter");
      await page.keyboard.press("Tab");
      assert.equal(await textOf(page, ":focus"), "Overview");
      await page.keyboard.press("Tab");
      await navigate(page, () => page.keyboard.press("Enter"));
      assert.equal(await page.locator("h1:focus").count(), 1);
      assert.ok(await page.locator("#manual-nav").isHidden());
    }));
}
