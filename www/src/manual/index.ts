import type { Visit } from "../shell/view.ts";
import { byId } from "../ui/dom.ts";
import { drawContents, loadContents } from "./contents.ts";
import "./manual.css";
import { idOfSection } from "./markdown.ts";
import { drawMissingPage, drawMissingSection, drawPage } from "./pages.ts";
import { recallPlace, trackPlace } from "./place.ts";
import "./prose.css";
import { README, pathOf } from "./routes.ts";

export { default as html } from "./view.html?raw";

export async function open({ query, signal }: Visit): Promise<void> {
  const [page, section] = [query.get("page") ?? "", query.get("section")];
  const path = pathOf(page);
  const [contents, parts] = await Promise.all([loadContents(), path ? drawPage(path) : drawMissingPage(page)]);
  if (signal.aborted) return;

  const article = byId("manual-page");
  article.replaceChildren(...parts);
  drawContents(contents, path, signal);
  const title = article.querySelector("h1");
  if (path !== README) document.title = `${title?.textContent ?? page} · ${document.title}`;
  const heading = section ? document.getElementById(idOfSection(section)) : null;
  if (path && section && !heading) article.prepend(drawMissingSection(section));

  // After a link inside the manual, the keyboard goes on from where the link led. The site's own menu keeps its focus.
  if (heading || document.activeElement === byId("view")) focusOn(heading ?? title);
  const place = recallPlace();
  if (heading || place) await settled(article);
  if (signal.aborted) return;
  if (place === undefined) heading?.scrollIntoView();
  else scrollTo(0, place);
  trackPlace(signal);

  // A link to the address that is already open causes no navigation, and should still lead to its heading.
  article.onclick = ({ target }) => {
    if ((target as Element).closest("a")?.href === location.href) (heading ?? title)?.scrollIntoView();
  };
}

function focusOn(heading: HTMLElement | null): void {
  if (!heading) return;
  heading.tabIndex = -1;
  heading.focus({ preventScroll: true });
}

/** Images and fonts move the text as they arrive, so a place can be found only after them. */
const settled = (article: HTMLElement): Promise<unknown> =>
  Promise.allSettled([document.fonts.ready, ...[...article.querySelectorAll("img")].map((image) => image.decode())]);
