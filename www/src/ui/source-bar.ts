import { byId, element } from "./dom.ts";

export type SourceKind = "own" | "file" | "live";

export interface SourceLabels {
  own: string;
  live: string;
  pick: string;
  /** The file input's `accept`. */
  accept: string;
}

export interface SourceActions {
  choose(kind: SourceKind): void;
  pick(file: File): void;
  forget(): void;
}

/** The controls and messages in #source-bar. A file may also be dropped anywhere on the page. */
export class SourceBar {
  readonly #choices: Record<SourceKind, HTMLButtonElement>;
  readonly #pick: HTMLButtonElement;
  readonly #forget: HTMLButtonElement;
  readonly #status = element("p", { id: "source-status", className: "hint", role: "status" });
  readonly #problem = element("div", { id: "source-problem", role: "alert" });

  constructor(labels: SourceLabels, actions: SourceActions, signal: AbortSignal) {
    const choice = (kind: SourceKind, label: string): HTMLButtonElement =>
      element("button", { id: `source-${kind}`, onclick: () => actions.choose(kind) }, element("span", {}, label));
    this.#choices = { own: choice("own", labels.own), live: choice("live", labels.live), file: choice("file", "") };
    const input = element("input", { id: "source-input", type: "file", accept: labels.accept, hidden: true });
    input.onchange = () => {
      if (input.files?.[0]) actions.pick(input.files[0]);
      // Otherwise picking the same file again would not count as a change.
      input.value = "";
    };
    this.#pick = element("button", { onclick: () => input.click() }, labels.pick);
    this.#forget = element("button", { id: "source-forget", onclick: actions.forget }, "Forget the file");

    const choices = Object.values(this.#choices);
    const group = element("div", { className: "segments", role: "group", ariaLabel: "Source" }, ...choices);
    const row = element("div", { className: "row" }, group, this.#pick, this.#forget, input, this.#status);
    byId("source-bar").append(row, this.#problem);
    this.showFile(undefined);
    acceptDrops(byId("bench"), actions.pick, signal);
  }

  showChoice(chosen: SourceKind): void {
    for (const [kind, button] of Object.entries(this.#choices)) button.ariaPressed = String(kind === chosen);
  }

  showFile(file: File | undefined): void {
    // A button that is hidden would take the focus away with it.
    if (!file && document.activeElement === this.#forget) this.#pick.focus();
    this.#choices.file.hidden = this.#forget.hidden = !file;
    this.#choices.file.children[0].textContent = this.#choices.file.title = file?.name ?? "";
  }

  showStatus(words: string): void {
    this.#status.textContent = words;
  }

  showProblem(words: string | undefined): void {
    this.#problem.replaceChildren(...(words ? [element("p", { className: "notice bad" }, words)] : []));
  }
}

/** The whole page takes the drop, because the browser would leave it to show a file that missed a smaller target. */
function acceptDrops(highlighted: HTMLElement, use: (file: File) => void, signal: AbortSignal): void {
  const onDrag = (event: DragEvent): void => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    highlighted.classList.toggle("dropping", event.type === "dragover");
    if (event.type === "drop" && event.dataTransfer.files[0]) use(event.dataTransfer.files[0]);
  };
  for (const type of ["dragover", "dragleave", "drop"] as const) addEventListener(type, onDrag, { signal });
}
