import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { FENCED_BLOCK, pages } from "./support/pages.js";

/** @param {string} path */
function anchorsOf(path) {
  const prose = readFileSync(path, "utf8").replace(FENCED_BLOCK, "");
  const headings = [...prose.matchAll(/^#+ (.*)/gm)].map(([, heading]) => heading.toLowerCase());
  return headings.map((heading) => heading.replace(/[^\p{L}\d _-]/gu, "").replaceAll(" ", "-"));
}

/** @param {string} page @param {string} link */
function leadsSomewhere(page, link) {
  const [file, anchor] = link.split("#");
  const target = file ? join(dirname(page), file) : page;
  return existsSync(target) && (!anchor || anchorsOf(target).includes(anchor));
}

for (const { path, name, text } of pages) {
  test(`the relative links of ${name} lead somewhere`, () => {
    const prose = text.replace(FENCED_BLOCK, "").replace(/`[^`]*`/g, "");
    const links = [...prose.matchAll(/\]\((?!\w+:)([^)]+)\)/g)].map(([, link]) => link);
    const broken = links.filter((link) => !leadsSomewhere(path, link));
    assert.deepEqual(broken, []);
  });
}

test("the README links to every page", () => {
  const [readme, ...others] = pages;
  const missing = others.map(({ name }) => name).filter((name) => !readme.text.includes(`](${name})`));
  assert.deepEqual(missing, []);
});
