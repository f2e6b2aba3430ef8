import { byId, element } from "../ui/dom.ts";
import { type Draft, editedLinks, editsOf } from "./drafts.ts";
import { EXAMPLES, PLANTED_BUGS } from "./examples.ts";

/** The list of examples and links, which marks those that have edits. */
export class Chooser {
  readonly #select = byId<"select">("example");
  readonly #links: Draft[];

  /** `link` is the one that the page was opened with. */
  constructor(link: Draft | undefined, onPick: (draft: Draft) => void) {
    this.#links = [...editedLinks().filter(({ id }) => id !== link?.id), ...(link ? [link] : [])];
    const groups = { Examples: EXAMPLES, "Find the bug with Check": PLANTED_BUGS, "Shared with you": this.#links };
    for (const [label, drafts] of Object.entries(groups).filter(([, drafts]) => drafts.length > 0)) {
      this.#select.append(element("optgroup", { label }, ...drafts.map(({ name, id }) => new Option(name, id))));
    }
    this.#select.onchange = () => onPick(this.#drafts[this.#select.selectedIndex]);
  }

  get #drafts(): Draft[] {
    return [...EXAMPLES, ...PLANTED_BUGS, ...this.#links];
  }

  find(id: string | null | undefined): Draft | undefined {
    return this.#drafts.find((draft) => draft.id === id);
  }

  show(open: Draft): void {
    this.#select.value = open.id;
    this.#drafts.forEach((draft, place) => {
      this.#select.options[place].text = editsOf(draft) ? `${draft.name}, edited` : draft.name;
    });
  }
}
