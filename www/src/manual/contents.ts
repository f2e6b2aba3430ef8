// The manual's navigation. It is read from the tables under "Docs" in the README, so that there is one list of pages.

import { byId, element } from "../ui/dom.ts";
import { foldersOf, loadText } from "./files.ts";
import { idOfSection, renderMarkdown } from "./markdown.ts";
import { README, routeTo } from "./routes.ts";

/** manual.css changes to two columns at the same width. */
const WIDE = "(width >= 900px)";

export interface Group {
  title?: string;
  links: { name: string; route: string }[];
}

/** The view is drawn anew for each page, and the list would otherwise jump to its top under the reader's pointer. */
let scrolledTo = 0;

export async function loadContents(): Promise<Group[]> {
  const readme = renderMarkdown((await loadText(README)) ?? "", README);
  const groups: Group[] = [{ links: [{ name: "Overview", route: routeTo(README) }] }];
  let block = readme.getElementById(idOfSection("docs"))?.nextElementSibling;
  for (; block && !block.matches("h1, h2"); block = block.nextElementSibling) {
    if (block.matches("h3")) groups.push({ title: block.textContent, links: [] });
    for (const link of block.querySelectorAll("td:first-child a")) {
      groups.at(-1)?.links.push({ name: link.textContent, route: link.getAttribute("href") ?? "" });
    }
  }
  return groups.filter(({ links }) => links.length > 0);
}

/** `path` is the page on show. A file that is not listed, such as an example's, marks the folder that is. */
export function drawContents(groups: Group[], path: string | undefined, signal: AbortSignal): void {
  const [contents, nav] = [byId<"details">("manual-contents"), byId("manual-nav")];
  const ownRoutes = path === undefined ? [] : [path, ...foldersOf(path).reverse()].map((each) => routeTo(each));
  const current = ownRoutes.find((own) => groups.some(({ links }) => links.some(({ route }) => route === own)));
  const itemOf = ({ name, route }: Group["links"][number]) =>
    element("li", {}, element("a", { href: route, ariaCurrent: route === current ? "page" : null }, name));
  for (const { title, links } of groups) {
    if (title) nav.append(element("p", {}, title));
    nav.append(element("ul", { ariaLabel: title ?? null }, ...links.map(itemOf)));
  }

  const wide = matchMedia(WIDE);
  contents.open = wide.matches;
  wide.addEventListener("change", () => (contents.open = wide.matches), { signal });
  contents.scrollTop = scrolledTo;
  contents.addEventListener("scroll", () => (scrolledTo = contents.scrollTop), { signal });
}
