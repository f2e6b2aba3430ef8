import { type Bar, drawBars } from "../ui/bars.ts";
import { element } from "../ui/dom.ts";
import type { Contest, Entrant } from "./contest.ts";
import { type Outcome, type Run, outcomeOf } from "./runs.ts";

/** A chart for each contest. */
export class Board {
  readonly #lists = new Map<Contest, HTMLElement>();

  constructor(parent: HTMLElement, contests: Contest[]) {
    for (const contest of contests) {
      const list = element("ul", { className: "bars" });
      const direction = contest.scale === "time" ? "Shorter is faster" : "Longer is faster";
      const header = [element("h2", {}, contest.title), element("span", { className: "hint" }, direction)];
      const body = element("div", { className: "card-body" }, list, element("p", { className: "hint" }, contest.words));
      parent.append(element("section", { className: "card" }, element("header", {}, ...header), body));
      this.#lists.set(contest, list);
    }
  }

  /** `current` are the entrants that are being measured, if the run is under way. */
  draw(run: Run | undefined, current?: Entrant[]): void {
    const absence = run && !current ? "not measured" : "–";
    for (const [contest, list] of this.#lists) {
      const bars = contest.entrants.map((entrant): Bar => {
        const outcome = outcomeOf(run, contest, entrant);
        if (outcome) return barOf(contest, entrant, outcome);
        return { label: entrant.label, text: current?.includes(entrant) ? "measuring…" : absence, tone: "waiting" };
      });
      drawBars(list, bars);
    }
  }
}

function barOf({ scale, format }: Contest, { label, isSluice }: Entrant, outcome: Outcome): Bar {
  if ("error" in outcome) return { label, text: `Failed: ${outcome.error}`, tone: "bad" };
  const { ms } = outcome;
  return { label, length: scale === "time" ? ms : 1 / ms, text: format(ms), tone: isSluice ? "accent" : "plain" };
}
