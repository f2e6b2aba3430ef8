// The frame's sandbox keeps the code from the page's origin. The worker keeps an endless loop from the page's thread.

import gpuWasmUrl from "sluice-gpu/sluice_bg.wasm?url";
import cpuWasmUrl from "sluice-gpu/sluice_cpu_bg.wasm?url";
import { element, onAbort } from "../../ui/dom.ts";
import { messageOf } from "../../ui/format.ts";
import frameHtml from "./frame.html?raw";
import { type Backend, type Job, MOST_KERNEL_PRINTS, MOST_OUTPUTS, type Message, isWellFormed } from "./messages.ts";
import script from "./worker.ts?script";

const WASM_URLS: Record<Backend, string> = { gpu: gpuWasmUrl, cpu: cpuWasmUrl };
/** The worker keeps to its own limits, and each output may be followed by an ending. This is for one that does not. */
const MOST_MESSAGES = 2 * (MOST_OUTPUTS + MOST_KERNEL_PRINTS + 2);

/** Each is fetched when it is first needed. */
const loadedWasms = new Map<Backend, ArrayBuffer>();

/**
 * Runs a program until it fails or `signal` aborts. The sandbox outlasts "done", so that nothing is lost of a script
 * which was waiting for something that the worker cannot see.
 */
export function runInSandbox(job: Omit<Job, "wasm">, signal: AbortSignal, onMessage: (message: Message) => void): void {
  const frame = element("iframe", { hidden: true, title: "Sandbox" });
  frame.sandbox.add("allow-scripts");
  frame.srcdoc = frameHtml;
  const channels = [new MessageChannel(), new MessageChannel()];
  let [received, isClosed] = [0, false];

  function close(): void {
    isClosed = true;
    for (const { port1 } of channels) port1.close();
    // The worker and its GPU device end with the frame.
    frame.remove();
  }
  function deliver(message: Message): void {
    if (isClosed) return;
    if (message.kind === "failed" || message.kind === "no-gpu") close();
    onMessage(message);
  }
  const fail = (message: string) => deliver({ kind: "failed", problems: [{ title: "Error", message, places: [] }] });

  for (const { port1 } of channels) {
    port1.onmessage = ({ data }: MessageEvent<Message>) => {
      if (!isWellFormed(data)) fail("The sandbox sent a message that the page does not understand.");
      else if (++received > MOST_MESSAGES) fail("The sandbox sent too many messages.");
      else deliver(data);
    };
  }
  onAbort(signal, close);
  wasmOf(job.backend).then(
    (wasm) => {
      const farPorts = channels.map(({ port2 }) => port2);
      // A sandboxed frame has no origin to name.
      frame.onload = () => frame.contentWindow?.postMessage({ script, job: { ...job, wasm } }, "*", farPorts);
      if (!isClosed) document.body.append(frame);
    },
    (error: unknown) => fail(`Sluice's wasm could not be loaded: ${messageOf(error)}`),
  );
}

async function wasmOf(backend: Backend): Promise<ArrayBuffer> {
  const loaded = loadedWasms.get(backend);
  if (loaded) return loaded;
  const response = await fetch(WASM_URLS[backend]);
  if (!response.ok) throw new Error(`HTTP ${response.status}`);
  const wasm = await response.arrayBuffer();
  loadedWasms.set(backend, wasm);
  return wasm;
}
