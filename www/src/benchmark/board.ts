import { type Bar, drawBars } from "../ui/bars.ts";
import { element } from "../ui/dom.ts";
import type { Contest, Entrant } from "./contest.ts";

type Outcome = { ms: number } | { error: string } | "measuring" | undefined;

/** A chart for each contest. */
export class Board {
  readonly #lists = new Map<Contest, HTMLElement>();
  readonly #outcomes = new Map<Entrant, Outcome>();

  constructor(parent: HTMLElement, contests: Contest[]) {
    for (const contest of contests) {
      const list = element("ul", { className: "bars" });
      const direction = contest.scale === "time" ? "Shorter is faster" : "Longer is faster";
      const header = [element("h2", {}, contest.title), element("span", { className: "hint" }, direction)];
      const body = element("div", { className: "card-body" }, list, element("p", { className: "hint" }, contest.words));
      parent.append(element("section", { className: "card" }, element("header", {}, ...header), body));
      this.#lists.set(contest, list);
    }
    this.#draw();
  }

  set(entrant: Entrant, outcome: Outcome): void {
    this.#outcomes.set(entrant, outcome);
    this.#draw();
  }

  clear(): void {
    this.#outcomes.clear();
    this.#draw();
  }

  toJSON(): object[] {
    return [...this.#lists.keys()].flatMap(({ title, words, entrants }) =>
      entrants.flatMap((entrant) => {
        const outcome = this.#outcomes.get(entrant);
        return typeof outcome === "object" ? [{ job: title, details: words, way: entrant.label, ...outcome }] : [];
      }),
    );
  }

  #draw(): void {
    for (const [contest, list] of this.#lists) {
      const bars = contest.entrants.map((entrant) => barOf(contest, entrant, this.#outcomes.get(entrant)));
      drawBars(list, bars);
    }
  }
}

function barOf({ scale, format }: Contest, { label, isSluice }: Entrant, outcome: Outcome): Bar {
  if (typeof outcome !== "object") return { label, text: outcome ? "measuring…" : "–", tone: "waiting" };
  if ("error" in outcome) return { label, text: `Failed: ${outcome.error}`, tone: "bad" };
  const { ms } = outcome;
  return { label, length: scale === "time" ? ms : 1 / ms, text: format(ms), tone: isSluice ? "accent" : "plain" };
}
