// Loads the visitor's JavaScript, and finds its lines in errors.

import type { Place } from "./messages.ts";

declare function importScripts(url: string): void;

/** On a line of its own. The inner block lets a script declare the names of its scope again. */
const opening = (names: string[]): string => `"use strict"; self.script = async ({ ${names} }) => {{\n`;
const CLOSING = "\n}}";

// Enough to reach the script's own frame from inside Sluice.
Object.assign(Error, { stackTraceLimit: 64 });

export class Script {
  readonly #js: string;
  #url: string | undefined;

  constructor(js: string) {
    this.#js = js;
  }

  /** A syntax error is left uncaught, because only the "error" event tells its line. */
  run(scope: object): Promise<void> {
    const blob = new Blob([opening(Object.keys(scope)), this.#js, CLOSING], { type: "text/javascript" });
    const url = (this.#url = URL.createObjectURL(blob));
    return new Promise((resolve) => {
      setTimeout(() => {
        importScripts(url);
        resolve(Reflect.get(self, "script")(scope));
      });
    });
  }

  /** The script's innermost line in an error's stack. */
  placeInStack(error: unknown): Place | undefined {
    const stack = String((error as Error | undefined)?.stack);
    const frame = this.#url && /^:(\d+):(\d+)/.exec(stack.split(this.#url)[1] ?? "");
    return frame ? this.#placeAt(Number(frame[1]), Number(frame[2])) : undefined;
  }

  placeOfEvent({ filename, lineno, colno }: ErrorEvent): Place | undefined {
    return filename === this.#url ? this.#placeAt(lineno, colno) : undefined;
  }

  #placeAt(lineInBlob: number, column: number): Place {
    const line = Math.max(1, Math.min(lineInBlob - 1, this.#js.split("\n").length));
    return { language: "JavaScript", line, column };
  }
}
