import { byId, fillSelect } from "./dom.ts";
import { keepValue } from "./memory.ts";
import { showCode } from "./syntax.ts";

/** Shows a frame's code in #frame-source, and in #kernel-source the file that the visitor selects. */
export function showListings(frame: string, select: HTMLSelectElement, files: Record<string, string>): void {
  showCode(byId("frame-source"), frame);
  fillSelect(
    select,
    Object.keys(files).map((name) => ({ name })),
  );
  keepValue(select);
  const show = (): void => showCode(byId("kernel-source"), files[select.value]);
  select.onchange = show;
  show();
}
