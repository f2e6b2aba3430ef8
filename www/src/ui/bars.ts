import { element } from "./dom.ts";

export interface Bar {
  label: string;
  /** Leave out for a row with only a note. */
  length?: number;
  /** The value in words, or the note. */
  text: string;
  tone: "accent" | "plain" | "best" | "bad" | "waiting";
}

/** Draws bars from zero on one scale. Rows are reused, so that a bar moves to its new length. */
export function drawBars(list: HTMLElement, bars: readonly Bar[]): void {
  const longest = Math.max(...bars.map(({ length }) => length ?? 0));
  while (list.children.length > bars.length) list.lastElementChild?.remove();
  bars.forEach((bar, place) => {
    const row = list.children[place] ?? list.appendChild(newRow());
    const [label, track, text] = row.children as HTMLCollectionOf<HTMLElement>;
    row.className = `bar ${bar.tone} ${bar.length === undefined ? "note" : "measured"}`;
    label.textContent = bar.label;
    track.style.setProperty("--share", String(longest > 0 ? (bar.length ?? 0) / longest : 0));
    text.textContent = bar.text;
  });
}

const newRow = (): HTMLElement =>
  element("li", {}, ...["label", "track", "text"].map((part) => element("span", { className: `bar-${part}` })));
