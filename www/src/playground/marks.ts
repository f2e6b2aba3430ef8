// Underlines the editors: the WGSL's errors while it is typed, and a run's problems until the next edit.

import type { Diagnostic, Runtime } from "sluice-gpu";
import { byId } from "../ui/dom.ts";
import { messageOf } from "../ui/format.ts";
import { diagnose } from "./diagnose.ts";
import type { Editor } from "./editor.ts";
import type { Place, Problem } from "./sandbox/messages.ts";

const TYPING_PAUSE_MS = 500;

export class Marks {
  readonly #gpu: Runtime;
  readonly #editors: Record<Place["language"], Editor>;
  readonly #status = byId("wgsl-status");
  #diagnostics: readonly Diagnostic[] = [];
  #problems: Problem[] = [];
  #timer: number | undefined;

  constructor(gpu: Runtime, editors: Record<Place["language"], Editor>) {
    [this.#gpu, this.#editors] = [gpu, editors];
  }

  showProblems(problems: Problem[]): void {
    this.#problems = problems;
    this.#draw();
  }

  /** Forgets what was found in the earlier WGSL, and looks at the new one after a pause. */
  wgslChanged(): void {
    [this.#diagnostics, this.#status.textContent] = [[], ""];
    clearTimeout(this.#timer);
    const timer = (this.#timer = window.setTimeout(async () => {
      const found = await diagnose(this.#gpu, this.#editors.WGSL.text).catch(messageOf);
      if (timer !== this.#timer) return;
      if (typeof found === "string") this.#status.textContent = `Could not compile: ${found}`;
      else this.#showDiagnostics(found);
    }, TYPING_PAUSE_MS));
  }

  dispose(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }

  #showDiagnostics(diagnostics: readonly Diagnostic[]): void {
    this.#diagnostics = diagnostics;
    const error = diagnostics.find(({ severity }) => severity === "error");
    const allWell = this.#gpu.device ? "It compiles" : "No errors in the declarations";
    this.#status.textContent = error ? `Line ${error.line}: ${error.message.split("\n")[0]}` : allWell;
    this.#draw();
  }

  #draw(): void {
    for (const [language, editor] of Object.entries(this.#editors)) {
      const ofProblems = this.#problems.flatMap(({ message, places }) =>
        places
          .filter((place) => place.language === language)
          .map(({ line, column }): Diagnostic => ({ severity: "error", message, line, column })),
      );
      // A run that fails to compile reports the same errors again.
      const isNew = ({ message }: Diagnostic) => !ofProblems.some((other) => other.message === message);
      editor.underline([...ofProblems, ...(language === "WGSL" ? this.#diagnostics.filter(isNew) : [])]);
    }
  }
}
