import assert from "node:assert/strict";
import { test } from "node:test";
import { deadLinksOf } from "./support/links.js";
import { pages } from "./support/pages.js";

for (const { path, name } of pages) {
  test(`the relative links of ${name} lead somewhere`, () => assert.deepEqual(deadLinksOf(path), []));
}

// The site's manual takes its contents from these tables.
test("the README's tables under Docs list every page once", () => {
  const [readme, ...others] = pages;
  const tables = readme.text.split(/^## /m).find((section) => section.startsWith("Docs\n")) ?? "";
  const listed = [...tables.matchAll(/^\| \[.+?\]\((.+?)\)/gm)].map(([, name]) => name);
  assert.deepEqual(listed.sort(), others.map(({ name }) => name).sort());
});
