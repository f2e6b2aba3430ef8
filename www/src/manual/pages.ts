// Each kind of page: Markdown, a source file, a folder's listing, and one that does not exist.

import { element } from "../ui/dom.ts";
import { drawCode } from "./code.ts";
import { foldersOf, loadText, namesIn } from "./files.ts";
import { renderMarkdown } from "./markdown.ts";
import { README, routeTo } from "./routes.ts";

export async function drawPage(path: string): Promise<Node[]> {
  const text = await loadText(path);
  if (text === undefined) return [drawPath(path), drawListing(path)];
  if (path.endsWith(".md")) return [renderMarkdown(text, path)];
  return [drawPath(path), drawCode(text, path.split(".").at(-1) ?? "")];
}

export function drawMissingPage(page: string): Node[] {
  const start = element("a", { href: routeTo(README) }, "start at the overview");
  return [
    element("h1", {}, "No such page"),
    element("p", {}, `The manual has no page “${page}”. Choose one from the contents, or `, start, "."),
  ];
}

export const drawMissingSection = (section: string): HTMLElement =>
  element("p", { className: "notice" }, `This page has no section “${section}”.`);

const lastNameOf = (path: string): string => path.slice(path.lastIndexOf("/") + 1);

/** A heading in which each folder of the path is a link. */
function drawPath(path: string): HTMLElement {
  const folders = foldersOf(path).flatMap((folder) => [
    element("a", { href: routeTo(folder) }, lastNameOf(folder)),
    "/",
  ]);
  return element("h1", { className: "path" }, ...folders, lastNameOf(path));
}

function drawListing(folder: string): HTMLElement {
  const linkTo = (name: string) => element("a", { href: routeTo(`${folder}/${name.replace("/", "")}`) }, name);
  return element("ul", { className: "listing" }, ...namesIn(folder).map((name) => element("li", {}, linkTo(name))));
}
