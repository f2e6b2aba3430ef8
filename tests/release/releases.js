import { readdirSync, readFileSync } from "node:fs";
import { inRoot } from "../../scripts/lib/paths.js";

/** One for each folder here that is named after a version. `folder` is relative to the root of the checkout. */
export const releases = readdirSync(inRoot("tests/release"))
  .filter((name) => /^\d/.test(name))
  .map((version) => {
    const folder = `tests/release/${version}`;
    return { version, folder, names: JSON.parse(readFileSync(inRoot(folder, "names.json"), "utf8")) };
  });
