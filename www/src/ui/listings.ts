import { byId, fillSelect } from "./dom.ts";
import html from "./listings.html?raw";
import { keepValue } from "./memory.ts";
import { showCode } from "./syntax.ts";

/** Ends the view with a frame's code, and the file that the visitor selects. That choice is kept under `choiceId`. */
export function showListings(frame: string, choiceId: string, files: Record<string, string>): void {
  const view = byId("view");
  view.insertAdjacentHTML("beforeend", html);
  showCode(byId("frame-source"), frame);
  const select = Object.assign(view.querySelector<HTMLSelectElement>(".kernel-choice select")!, { id: choiceId });
  fillSelect(
    select,
    Object.keys(files).map((name) => ({ name })),
  );
  keepValue(select);
  const show = (): void => showCode(byId("kernel-source"), files[select.value]);
  select.onchange = show;
  show();
}
