import { readFileSync } from "node:fs";
import { relative } from "node:path";
import { filesUnder } from "../../../scripts/lib/files.js";
import { inRoot, root } from "../../../scripts/lib/paths.js";

export const FENCED_BLOCK = /^```(.*)\n([^]*?)^```$/gm;

const paths = [inRoot("README.md"), inRoot("examples/README.md"), ...filesUnder(inRoot("docs"), /\.md$/)];

export const pages = paths.map((path) => ({
  path,
  name: relative(root, path),
  text: readFileSync(path, "utf8"),
}));
