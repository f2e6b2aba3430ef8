import type { Runtime } from "sluice-gpu";
import type { ViewContext } from "../shell/view.ts";
import { byId, copyText, fillSelect, onAbort } from "../ui/dom.ts";
import { duration, messageOf, plural } from "../ui/format.ts";
import { checkWgsl, firstError } from "./check.ts";
import { Editor } from "./editor.ts";
import { EXAMPLES } from "./examples.ts";
import { drawOutput, drawRemark } from "./output.ts";
import "./playground.css";
import { runInSandbox } from "./sandbox/host.ts";
import type { Ending, Program } from "./sandbox/messages.ts";
import { decodeProgram, encodeProgram } from "./share.ts";

export { default as html } from "./view.html?raw";

const CHECK_DELAY_MS = 500;

/** Edits outlive a visit to another view, and a lost device. */
let draft: { program: Program; link: string | null; isUnread: boolean } | undefined;

export async function start({ gpu, signal, query }: ViewContext): Promise<void> {
  const link = query.get("code");
  const shared = link === null ? undefined : await decodeProgram(link);
  if (signal.aborted) return;
  const playground = new Playground(gpu, link);
  onAbort(signal, () => playground.dispose());

  if (draft && (link === null || link === draft.link)) playground.open(draft.program, draft.isUnread);
  else if (shared) playground.open(shared, true);
  else if (link === null) playground.runExample(0);
  else {
    playground.open(EXAMPLES[0], false);
    byId("output").append(drawRemark("bad", "This link is damaged", "It may have been cut short. Here is an example."));
  }
}

class Playground {
  readonly #gpu: Runtime;
  readonly #wgsl: Editor;
  readonly #js: Editor;
  readonly #examples = byId<"select">("example");
  readonly #stop = byId<"button">("stop");
  readonly #status = byId("run-status");
  readonly #output = byId("output");
  readonly #sharedNotice = byId("shared-notice");
  #link: string | null;
  #running: AbortController | undefined;
  #checkTimer: number | undefined;

  constructor(gpu: Runtime, link: string | null) {
    this.#gpu = gpu;
    this.#link = link;
    const run = () => void this.#run();
    this.#wgsl = new Editor(byId("wgsl-editor"), "WGSL", { run, edit: () => this.#wgslEdited() });
    this.#js = new Editor(byId("js-editor"), "JavaScript", { run, edit: () => this.#jsEdited() });
    fillSelect(this.#examples, EXAMPLES);
    this.#examples.add(Object.assign(new Option("Your code"), { disabled: true, hidden: true }));
    this.#examples.onchange = () => this.runExample(this.#examples.selectedIndex);
    byId("run").onclick = run;
    byId("share").onclick = () => this.#share();
    this.#stop.onclick = () => this.#running?.abort();
  }

  open({ wgsl, js }: Program, isFromLink: boolean): void {
    this.#wgsl.load(wgsl);
    this.#js.load(js);
    const place = EXAMPLES.findIndex(
      (it) => it.js.trimEnd() === this.#js.text && it.wgsl.trimEnd() === this.#wgsl.text,
    );
    this.#examples.selectedIndex = place < 0 ? EXAMPLES.length : place;
    this.#sharedNotice.hidden = !isFromLink;
    this.#status.textContent = "Not run yet";
    byId("wgsl-status").textContent = "";
  }

  runExample(place: number): void {
    this.open(EXAMPLES[place], false);
    void this.#run();
  }

  dispose(): void {
    draft = { program: this.#program, link: this.#link, isUnread: !this.#sharedNotice.hidden };
    this.#running?.abort();
    clearTimeout(this.#checkTimer);
    this.#wgsl.dispose();
    this.#js.dispose();
  }

  get #program(): Program {
    return { wgsl: this.#wgsl.text, js: this.#js.text };
  }

  #jsEdited(): void {
    this.#examples.selectedIndex = EXAMPLES.length;
    // An editor cannot be changed from inside its own update.
    queueMicrotask(() => this.#js.underline([]));
  }

  #wgslEdited(): void {
    this.#examples.selectedIndex = EXAMPLES.length;
    const status = byId("wgsl-status");
    clearTimeout(this.#checkTimer);
    this.#checkTimer = window.setTimeout(async () => {
      const { text } = this.#wgsl;
      const diagnostics = await checkWgsl(this.#gpu, text);
      if (text !== this.#wgsl.text || !status.isConnected) return;
      this.#wgsl.underline(diagnostics);
      const error = firstError(diagnostics);
      const allWell = this.#gpu.device ? "No errors" : "No errors in the declarations";
      status.textContent = error ? `Line ${error.line}: ${error.message.split("\n")[0]}` : allWell;
    }, CHECK_DELAY_MS);
  }

  async #run(): Promise<void> {
    this.#running?.abort();
    const run = (this.#running = new AbortController());
    [this.#sharedNotice.hidden, this.#stop.disabled, this.#status.textContent] = [true, false, "Running…"];
    this.#output.replaceChildren();
    this.#js.underline([]);

    const ending = await runInSandbox(this.#program, {
      isDry: !this.#gpu.device,
      signal: run.signal,
      onOutput: (output) => this.#output.append(drawOutput(output)),
    }).catch((error: unknown): Ending => ({ kind: "failed", message: messageOf(error) }));
    if (run !== this.#running) return;
    if (document.activeElement === this.#stop) byId("run").focus();
    this.#stop.disabled = true;
    if (run.signal.aborted) this.#status.textContent = "Stopped";
    else this.#showEnding(ending);
  }

  #showEnding(ending: Ending): void {
    if (ending.kind === "done") {
      const { ms, launches, submits, isDry } = ending;
      const counts = `${plural(launches, "launch", "launches")}, ${plural(submits, "submit")}`;
      this.#status.textContent = `Done in ${duration(ms)}${isDry ? ", dry" : ""}: ${counts}`;
    } else if (ending.kind === "checked") {
      this.#status.textContent = "Checked in dry mode";
      const words = "Dry mode runs no kernel, so the script ended where it first read a kernel's result.";
      this.#output.append(
        drawRemark("warn", `${plural(ending.launches, "launch", "launches")} passed the checks`, words),
      );
    } else {
      const { message, place } = ending;
      this.#status.textContent = "Failed";
      this.#output.append(drawRemark("bad", place ? `${place.language}, line ${place.line}` : "Error", message));
      if (place)
        (place.language === "WGSL" ? this.#wgsl : this.#js).underline([{ ...place, message, severity: "error" }]);
    }
  }

  async #share(): Promise<void> {
    const button = byId("share");
    try {
      this.#link = await encodeProgram(this.#program);
      history.replaceState(null, "", `#/playground?code=${this.#link}`);
      await copyText(button, location.href);
    } catch (error) {
      this.#output.append(drawRemark("bad", "No link was made", messageOf(error)));
    }
  }
}
