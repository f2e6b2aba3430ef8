import assert from "node:assert/strict";
import { test } from "node:test";
import { deadLinksOf } from "./support/links.js";
import { pages } from "./support/pages.js";

for (const { path, name } of pages) {
  test(`the relative links of ${name} lead somewhere`, () => assert.deepEqual(deadLinksOf(path), []));
}

test("the README links to every page", () => {
  const [readme, ...others] = pages;
  const missing = others.map(({ name }) => name).filter((name) => !readme.text.includes(`](${name})`));
  assert.deepEqual(missing, []);
});
