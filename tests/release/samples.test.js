import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { relative } from "node:path";
import { filesUnder } from "../../scripts/lib/files.js";
import { inRoot, root } from "../../scripts/lib/paths.js";
import { testSamples } from "../docs/support/test-samples.js";
import { releases } from "./releases.js";

const paths = releases.flatMap(({ folder }) => filesUnder(inRoot(folder, "samples")));
assert.notEqual(paths.length, 0);
await testSamples(paths.map((path) => ({ place: relative(root, path), code: readFileSync(path, "utf8") })));
