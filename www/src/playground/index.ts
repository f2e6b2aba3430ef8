import type { Runtime } from "sluice-gpu";
import type { ViewContext } from "../shell/view.ts";
import { byId, copyText, onAbort } from "../ui/dom.ts";
import { messageOf } from "../ui/format.ts";
import { onChangeInOtherTab } from "../ui/memory.ts";
import { Chooser } from "./chooser.ts";
import { type Draft, areSame, choose, chosenId, draftOfLink, editsOf, keepEdits, keyOfEdits } from "./drafts.ts";
import { Editor } from "./editor.ts";
import { EXAMPLES } from "./examples.ts";
import { Marks } from "./marks.ts";
import { drawRemark } from "./output.ts";
import "./playground.css";
import { type Result, Runner } from "./runner.ts";
import type { Backend, Program } from "./sandbox/messages.ts";
import { decodeProgram, encodeProgram } from "./share.ts";

export { default as html } from "./view.html?raw";

const ROUTE = "#/playground";

/** Each draft's last result outlasts a visit to another draft or view, and a lost device. */
const results = new Map<string, Result>();

export async function start({ gpu, signal, query }: ViewContext): Promise<void> {
  const code = query.get("code");
  const shared = code === null ? undefined : await decodeProgram(code);
  if (signal.aborted) return;
  const link = code !== null && shared ? draftOfLink(code, shared) : undefined;
  const playground = new Playground(gpu, link, query.get("example"), signal);
  if (code !== null && !link) playground.showFailure("This link is damaged", "It may have been cut short.");
}

class Playground {
  readonly #wgsl: Editor;
  readonly #js: Editor;
  readonly #marks: Marks;
  readonly #runner: Runner;
  readonly #chooser: Chooser;
  /** Where Run runs. */
  readonly #backend: Backend;
  #draft: Draft;

  constructor(gpu: Runtime, link: Draft | undefined, exampleId: string | null, signal: AbortSignal) {
    this.#backend = gpu.device ? "gpu" : "cpu";
    const keys = { run: () => this.#press(this.#backend), check: () => this.#press("cpu") };
    this.#wgsl = new Editor(byId("wgsl-editor"), "WGSL", { ...keys, edit: () => this.#edited({ isWgsl: true }) });
    this.#js = new Editor(byId("js-editor"), "JavaScript", { ...keys, edit: () => this.#edited({ isWgsl: false }) });
    this.#marks = new Marks(gpu, { WGSL: this.#wgsl, JavaScript: this.#js });
    // After an edit during the run, its lines would no longer be the right ones.
    this.#runner = new Runner(gpu, (problems, program) => {
      if (areSame(program, this.#program)) this.#marks.showProblems(problems);
    });
    this.#chooser = new Chooser(link, (draft) => this.#pick(draft));
    byId("run").onclick = keys.run;
    byId("check").onclick = keys.check;
    byId("reset").onclick = () => this.#reset();
    byId("share").onclick = () => this.#share();
    byId("cpu-hint").hidden = this.#backend === "gpu";

    this.#draft = link ?? this.#chooser.find(exampleId) ?? this.#chooser.find(chosenId()) ?? EXAMPLES[0];
    this.#open();
    // Typing here would otherwise overwrite what was typed there.
    onChangeInOtherTab(signal, (key) => key === keyOfEdits(this.#draft) && this.#load());
    onAbort(signal, () => {
      this.#putResultAway();
      for (const part of [this.#marks, this.#wgsl, this.#js]) part.dispose();
    });
  }

  showFailure(title: string, words: string): void {
    this.#runner.show(drawRemark("bad", title, words));
    this.#runner.reveal();
  }

  get #program(): Program {
    return { wgsl: this.#wgsl.text, js: this.#js.text };
  }

  /** Only the site's own examples run unasked. Edited code may be an endless kernel, and a link's may be anything. */
  #open(): void {
    const draft = this.#draft;
    this.#load();
    const isUntouched = !editsOf(draft);
    byId("shared-notice").hidden = !(draft.isFromLink && isUntouched && !results.has(draft.id));
    if (isUntouched && !draft.isFromLink) this.#runner.run(this.#program, this.#backend);
    else this.#runner.replaceResult(results.get(draft.id));
  }

  #load(): void {
    const { wgsl, js } = editsOf(this.#draft) ?? this.#draft.original;
    this.#wgsl.load(wgsl);
    this.#js.load(js);
    this.#marks.wgslChanged();
    this.#marks.showProblems([]);
    this.#showDraft();
  }

  #showDraft(): void {
    this.#chooser.show(this.#draft);
    byId<"button">("reset").disabled = !editsOf(this.#draft);
  }

  #putResultAway(): void {
    const result = this.#runner.replaceResult();
    if (byId("shared-notice").hidden) results.set(this.#draft.id, result);
  }

  #pick(draft: Draft): void {
    this.#putResultAway();
    choose((this.#draft = draft));
    // Otherwise a reload would open what the address names. Back still leads there.
    if (location.hash !== ROUTE) history.pushState(null, "", ROUTE);
    this.#open();
  }

  #edited({ isWgsl }: { isWgsl: boolean }): void {
    choose(this.#draft);
    const isKept = keepEdits(this.#draft, this.#program);
    byId("unkept-notice").hidden = isKept;
    // This asks before the page closes, whichever view it shows by then.
    window.onbeforeunload = isKept ? null : (event) => event.preventDefault();
    this.#showDraft();
    if (isWgsl) this.#marks.wgslChanged();
    this.#marks.showProblems([]);
  }

  #reset(): void {
    this.#wgsl.replace(this.#draft.original.wgsl);
    this.#js.replace(this.#draft.original.js);
    this.#runner.replaceResult();
    this.#runner.show(drawRemark("good", "The original is back", "Undo in each editor brings back your edits."));
    byId("run").focus();
  }

  #press(backend: Backend): void {
    byId("shared-notice").hidden = true;
    this.#marks.showProblems([]);
    this.#runner.run(this.#program, backend);
    this.#runner.reveal();
  }

  async #share(): Promise<void> {
    const button = byId("share");
    try {
      const link = new URL(`${ROUTE}?code=${await encodeProgram(this.#program)}`, location.href).href;
      if (!(await copyText(button, link))) this.showFailure("The browser did not copy the link. Here it is:", link);
    } catch (error) {
      this.showFailure("No link was made", messageOf(error));
    }
  }
}
