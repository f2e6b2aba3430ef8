// Runs one program, inside the sandbox.

import { type Runtime, SluiceError, createRuntime } from "sluice-gpu";
import { checkWgsl, firstError } from "../check.ts";
import { type Ending, type Job, MOST_CHARACTERS, type Place } from "./messages.ts";
import { showFunctions } from "./show.ts";

declare function importScripts(url: string): void;

type Script = (scope: object) => Promise<void>;

/** On a line of its own. The inner block lets a script declare these names again. */
const OPENING = '"use strict"; self.script = async ({ gpu, wgsl, print, plot, image }) => {{\n';
const CLOSING = "\n}}";
/** Chromium puts this before a syntax error. */
const IMPORT_NOISE = "Failed to execute 'importScripts' on 'WorkerGlobalScope': ";

// Enough to reach the script's own frame from inside Sluice.
Object.assign(Error, { stackTraceLimit: 64 });

self.onmessage = async ({ data: job, ports: [port] }: MessageEvent<Job>) => {
  const url = URL.createObjectURL(new Blob([OPENING, job.js, CLOSING], { type: "text/javascript" }));
  const placeAt = (line: number, column: number): Place => {
    return { language: "JavaScript", line: Math.max(1, Math.min(line - 1, job.js.split("\n").length)), column };
  };
  const fail = (error: unknown, known?: Place): void => {
    const frame = /^:(\d+):(\d+)/.exec(String((error as Error | undefined)?.stack).split(url)[1] ?? "");
    const place = frame ? placeAt(Number(frame[1]), Number(frame[2])) : known;
    const message = error instanceof SluiceError ? error.message : String(error).replace(IMPORT_NOISE, "");
    port.postMessage({ kind: "failed", message: message.slice(0, MOST_CHARACTERS), place } satisfies Ending);
  };
  self.addEventListener("unhandledrejection", (event) => {
    event.preventDefault();
    fail(event.reason);
  });
  self.addEventListener("error", (event) => {
    event.preventDefault();
    fail(event.error ?? event.message, event.filename === url ? placeAt(event.lineno, event.colno) : undefined);
  });
  await run(job, url, port).then((ending) => port.postMessage(ending), fail);
};

async function run({ wgsl, wasm, isDry }: Job, url: string, port: MessagePort): Promise<Ending> {
  const dry = () => createRuntime({ wasm, backend: "dry", builtins: "cpu" });
  // Some browsers give WebGPU to a page and not to its workers.
  const gpu: Runtime = await (isDry ? dry() : createRuntime({ wasm, persistTuning: false }).catch(dry));

  const error = firstError(await checkWgsl(gpu, wgsl));
  if (error) {
    const { message, line, column } = error;
    return { kind: "failed", message: message.slice(0, MOST_CHARACTERS), place: { language: "WGSL", line, column } };
  }

  const script = await load(url);
  const show = showFunctions((output) => port.postMessage(output));
  console.log = console.info = console.warn = console.error = show.print;
  const began = performance.now();
  try {
    await script({ gpu, wgsl, ...show });
    if (!gpu.isDisposed) await gpu.sync();
  } catch (error) {
    if (gpu.device || !(error instanceof SluiceError) || error.code !== "not-executed") throw error;
    return { kind: "checked", launches: gpu.stats().launches };
  }
  const { launches, submits } = gpu.stats();
  return { kind: "done", ms: performance.now() - began, launches, submits, isDry: gpu.properties.backend === "dry" };
}

/** A syntax error is left uncaught, because only the "error" event tells its line. */
function load(url: string): Promise<Script> {
  return new Promise((resolve) => {
    setTimeout(() => {
      importScripts(url);
      resolve(Reflect.get(self, "script"));
    });
  });
}
