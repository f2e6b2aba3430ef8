// Runs programs in the sandbox, one at a time, and keeps the result card true to what has happened.

import type { Runtime } from "sluice-gpu";
import { byId, prefersStillness } from "../ui/dom.ts";
import { duration, plural } from "../ui/format.ts";
import { drawOutput, drawProblem, drawRemark } from "./output.ts";
import { runInSandbox } from "./sandbox/host.ts";
import type { Backend, Ending, Message, Problem, Program } from "./sandbox/messages.ts";

/** An endless kernel may freeze the page along with the GPU, so the way out is shown before anyone presses Stop. */
const LONG_RUN_MS = 4000;
const STUCK_GPU_ADVICE =
  "Stop ends the script, but no page can interrupt a kernel that the GPU has begun. If one never ends, most browsers " +
  "reset the GPU within a minute. If yours stays stuck, quit it and open it again; your code is kept. " +
  "Check finds the line of an endless loop without the GPU.";

/** What the result card shows. */
export interface Result {
  status: string;
  outputs: Element[];
}

export class Runner {
  readonly #gpu: Runtime;
  readonly #onProblems: (problems: Problem[], program: Program) => void;
  readonly #status = byId("run-status");
  readonly #output = byId("output");
  readonly #stop = byId<"button">("stop");
  readonly #advice = drawRemark("warn", "If a kernel never ends", STUCK_GPU_ADVICE);
  #sandbox = new AbortController();
  #backend: Backend = "cpu";
  #adviceTimer: number | undefined;

  constructor(gpu: Runtime, onProblems: (problems: Problem[], program: Program) => void) {
    [this.#gpu, this.#onProblems] = [gpu, onProblems];
    this.#stop.onclick = () => {
      this.stop();
      if (this.#backend === "gpu") this.show(this.#advice);
    };
  }

  run(program: Program, backend: Backend): void {
    this.replaceResult();
    [this.#sandbox, this.#backend] = [new AbortController(), backend];
    this.#showRunning();
    if (backend === "gpu") this.#adviceTimer = window.setTimeout(() => this.show(this.#advice), LONG_RUN_MS);
    const profile = this.#gpu.device ? this.#gpu.properties.toJSON() : undefined;
    runInSandbox({ ...program, backend, profile }, this.#sandbox.signal, (message) => this.#receive(message, program));
  }

  stop(): void {
    this.#sandbox.abort();
    if (!this.#stop.disabled) this.#showEnded("Stopped");
  }

  /** Stops any run, and gives back what the card showed until now. */
  replaceResult({ status, outputs }: Result = { status: "Not run yet", outputs: [] }): Result {
    this.stop();
    const replaced = { status: this.#status.textContent, outputs: [...this.#output.children] };
    this.#status.textContent = status;
    this.#output.replaceChildren(...outputs);
    return replaced;
  }

  /** Adds remarks, and scrolls to the first, since it may come after much output. */
  show(...remarks: HTMLElement[]): void {
    this.#output.append(...remarks);
    this.#output.scrollTop = (remarks[0]?.offsetTop ?? 0) - 16;
  }

  /** On a narrow screen the card lies below the editors. */
  reveal(): void {
    byId("result").scrollIntoView({ block: "nearest", behavior: prefersStillness() ? "instant" : "smooth" });
  }

  #receive(message: Message, program: Program): void {
    if (message.kind === "no-gpu") {
      this.run(program, "cpu");
      this.show(drawRemark("warn", "This runs on the CPU", "The browser gave the sandbox no GPU."));
    } else if (message.kind === "failed") {
      this.#advice.remove();
      this.#showEnded("Failed");
      this.show(...message.problems.map(drawProblem));
      // The output may have made the card taller than what was in sight when the run began.
      this.reveal();
      this.#onProblems(message.problems, program);
    } else if (message.kind === "done") {
      this.#advice.remove();
      this.#showEnded(summaryOf(message, this.#backend));
    } else {
      this.#showRunning();
      this.#output.append(drawOutput(message));
    }
  }

  #showRunning(): void {
    this.#stop.disabled = false;
    const words = this.#backend === "gpu" ? "Running…" : "Running on the CPU…";
    // A screen reader would say it again at each output.
    if (this.#status.textContent !== words) this.#status.textContent = words;
  }

  #showEnded(status: string): void {
    clearTimeout(this.#adviceTimer);
    if (document.activeElement === this.#stop) byId("run").focus({ preventScroll: true });
    [this.#stop.disabled, this.#status.textContent] = [true, status];
  }
}

function summaryOf({ ms, launches, submits }: Extract<Ending, { kind: "done" }>, backend: Backend): string {
  const launched = plural(launches, "launch", "launches");
  if (backend === "gpu") return `Done in ${duration(ms)}: ${launched}, ${plural(submits, "submit")}`;
  return `Done on the CPU in ${duration(ms)}: ${launches > 0 ? `no faults in ${launched}` : "no launch to check"}`;
}
