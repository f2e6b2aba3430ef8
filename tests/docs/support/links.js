import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { FENCED_BLOCK } from "./pages.js";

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

/** The relative links of a Markdown file that lead to no file or heading. @param {string} page */
export function deadLinksOf(page) {
  const prose = readFileSync(page, "utf8")
    .replace(FENCED_BLOCK, "")
    .replace(/`[^`]*`/g, "");
  const links = [...prose.matchAll(/\]\((?!\w+:)([^)]+)\)/g)].map(([, link]) => link);
  return links.filter((link) => !leadsSomewhere(page, link));
}
