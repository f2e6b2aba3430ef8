// Runs one program, inside the sandbox.

import { type Runtime, SluiceError, createRuntime } from "sluice-gpu";
import { type FaultPlace, cpu } from "sluice-gpu/cpu";
import { diagnose } from "../diagnose.ts";
import {
  type Job,
  MOST_KERNEL_PRINTS,
  MOST_PROBLEMS,
  type Message,
  type Place,
  type Problem,
  shortened,
} from "./messages.ts";
import { problemsInWgsl, problemsOf, watchKernels } from "./problems.ts";
import { Script } from "./script.ts";
import { showFunctions } from "./show.ts";
import { Waits } from "./waits.ts";

self.onmessage = ({ data: job, ports: [port] }: MessageEvent<Job>) => new Run(job, port).start();

class Run {
  readonly #job: Job;
  readonly #port: MessagePort;
  readonly #script: Script;
  readonly #waits = new Waits();
  #isInEditor: (label: string) => boolean = () => false;
  #kernelPrints = 0;

  constructor(job: Job, port: MessagePort) {
    [this.#job, this.#port, this.#script] = [job, port, new Script(job.js)];
  }

  start(): void {
    self.addEventListener("unhandledrejection", (event) => {
      event.preventDefault();
      this.#fail(event.reason);
    });
    self.addEventListener("error", (event) => {
      event.preventDefault();
      this.#fail(event.error ?? event.message, this.#script.placeOfEvent(event));
    });
    this.#run().catch((error: unknown) => this.#fail(error));
  }

  async #run(): Promise<void> {
    const { wgsl } = this.#job;
    const gpu = await this.#openRuntime();
    if (!gpu) return this.#post({ kind: "no-gpu" });
    const problems = problemsInWgsl(await diagnose(gpu, wgsl));
    if (problems.length > 0) return this.#report(problems);

    this.#waits.watch(gpu);
    this.#isInEditor = watchKernels(gpu, wgsl);
    let onOutput = (): void => {};
    const show = showFunctions((output) => {
      this.#post(output);
      onOutput();
    });
    console.log = console.info = console.warn = console.error = show.print;
    const began = performance.now();
    await this.#script.run({ gpu, wgsl, ...show, ...this.#waits.timerFunctions });

    // Output after the end means that the script was waiting for something unseen, and has to finish again.
    for (;;) {
      const counts = await this.#finish(gpu);
      this.#post({ kind: "done", ms: performance.now() - began, ...counts });
      await new Promise<void>((resolve) => (onOutput = resolve));
    }
  }

  async #openRuntime(): Promise<Runtime | undefined> {
    const { backend, wasm, profile } = this.#job;
    if (backend === "gpu")
      return createRuntime({ wasm, compatibility: true, persistTuning: false }).catch(() => undefined);
    const onPrint = (text: string, place: FaultPlace) => this.#printForKernel(text, place);
    return createRuntime({ backend: cpu({ wasm, onPrint }), profile });
  }

  async #finish(gpu: Runtime): Promise<{ launches: number; submits: number }> {
    await this.#waits.over();
    if (!gpu.isDisposed) await gpu.sync();
    // A fault is a bug in the kernel, even if the script caught its error.
    for (const error of this.#waits.rejections.keys()) {
      if (error instanceof SluiceError && error.faults.length > 0) throw error;
    }
    const { launches, submits } = gpu.stats();
    return { launches, submits };
  }

  #printForKernel(text: string, { kernel, line, thread }: FaultPlace): void {
    const source = shortened(`${kernel}, line ${line}, thread ${thread.join(", ")}`);
    if (++this.#kernelPrints <= MOST_KERNEL_PRINTS) this.#post({ kind: "print", text: shortened(text), source });
    else if (this.#kernelPrints === MOST_KERNEL_PRINTS + 1) {
      this.#post({ kind: "print", text: `Only the first ${MOST_KERNEL_PRINTS} prints of kernels are shown.` });
    }
  }

  #fail(error: unknown, placeOfEvent?: Place): void {
    const script = this.#script;
    const call = script.placeInStack(this.#waits.rejections.get(error)) ?? script.placeInStack(error) ?? placeOfEvent;
    this.#report(problemsOf(error, call, this.#isInEditor));
  }

  #report(problems: Problem[]): void {
    this.#post({ kind: "failed", problems: problems.slice(0, MOST_PROBLEMS) });
  }

  #post(message: Message): void {
    this.#port.postMessage(message);
  }
}
