// Renders one of the project's Markdown files as GitHub would, with its links and images leading into the site.

import GithubSlugger from "github-slugger";
import { marked } from "marked";
import { element } from "../ui/dom.ts";
import { drawCode } from "./code.ts";
import { imageUrl } from "./files.ts";
import { hasPage, resolveLink, routeTo } from "./routes.ts";

/** The prefix keeps a heading such as "Theme" from taking an id that the site uses. */
export const idOfSection = (section: string): string => `section-${section}`;

export function renderMarkdown(source: string, path: string): DocumentFragment {
  // A template fetches nothing, so no image is asked for before its address is right.
  const template = element("template");
  template.innerHTML = marked.parse(source, { async: false });
  const page = template.content;

  for (const link of page.querySelectorAll<HTMLAnchorElement>("a[href]")) redirectLink(link, path);
  for (const image of page.querySelectorAll("img")) redirectImage(image, path);
  const slugger = new GithubSlugger();
  for (const heading of page.querySelectorAll("h1, h2, h3, h4, h5, h6")) {
    const section = slugger.slug(heading.textContent);
    heading.id = idOfSection(section);
    // A heading links to itself, so that a reader can copy its address.
    if (heading.tagName !== "H1" && !heading.querySelector("a")) {
      heading.append(element("a", { href: routeTo(path, section) }, ...heading.childNodes));
    }
  }
  for (const code of page.querySelectorAll("pre > code")) {
    code.parentElement?.replaceWith(drawCode(code.textContent, code.className.replace("language-", "")));
  }
  for (const table of page.querySelectorAll("table")) {
    const scroller = element("div", { className: "table-scroller", tabIndex: 0, role: "group", ariaLabel: "Table" });
    table.replaceWith(scroller);
    scroller.append(table);
  }
  return page;
}

function redirectLink(link: HTMLAnchorElement, from: string): void {
  const target = resolveLink(link.getAttribute("href") ?? "", from);
  if (!target) return;
  const href = hasPage(target.path) ? routeTo(target.path, target.section) : imageUrl(target.path);
  if (href) link.href = href;
  // The site does not hold the rest of the repository, so a link into that becomes text which names the path.
  else link.replaceWith(element("span", { className: "unlinked", title: target.path }, ...link.childNodes));
}

function redirectImage(image: HTMLImageElement, from: string): void {
  const target = resolveLink(image.getAttribute("src") ?? "", from);
  const url = target && imageUrl(target.path);
  if (url) image.src = url;
  // The site loads nothing from other hosts.
  else image.replaceWith(element("span", { className: "unlinked", title: image.getAttribute("src") ?? "" }, image.alt));
}
