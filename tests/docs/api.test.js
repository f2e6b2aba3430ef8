import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { apiPage, apiPath } from "../../scripts/docs/api.js";

test("docs/api.md is what the types give", async () => {
  assert.ok(readFileSync(apiPath, "utf8") === (await apiPage()), "It is out of date. Run `npm run docs`.");
});
