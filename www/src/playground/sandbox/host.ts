// The frame's sandbox keeps the code from the page's origin. The worker keeps an endless loop from the page's thread.

import wasmUrl from "sluice-gpu/sluice_bg.wasm?url";
import { element, onAbort } from "../../ui/dom.ts";
import frameHtml from "./frame.html?raw";
import { type Ending, type Job, MOST_OUTPUTS, type Output, type Program, isWellFormed } from "./messages.ts";
import script from "./worker.ts?script";

interface RunOptions {
  isDry: boolean;
  /** Ends the run, which then rejects. */
  signal: AbortSignal;
  onOutput(output: Output): void;
}

let wasm: ArrayBuffer | undefined;

export async function runInSandbox(program: Program, { isDry, signal, onOutput }: RunOptions): Promise<Ending> {
  wasm ??= await fetchWasm(signal);
  const job: Job = { ...program, wasm, isDry };
  const frame = element("iframe", { hidden: true, title: "Sandbox" });
  frame.sandbox.add("allow-scripts");
  frame.srcdoc = frameHtml;
  const channels = [new MessageChannel(), new MessageChannel()];
  const farPorts = channels.map(({ port2 }) => port2);

  try {
    return await new Promise<Ending>((resolve, reject) => {
      let outputs = 0;
      const receive = ({ data }: MessageEvent<Output | Ending>): void => {
        if (!isWellFormed(data)) reject(new Error("the sandbox sent a message that the page does not understand"));
        else if (data.kind === "done" || data.kind === "checked" || data.kind === "failed") resolve(data);
        else if (++outputs > MOST_OUTPUTS) reject(new Error(`Stopped after ${MOST_OUTPUTS} outputs.`));
        else onOutput(data);
      };
      for (const { port1 } of channels) port1.onmessage = receive;
      onAbort(signal, () => reject(signal.reason));
      // A sandboxed frame has no origin to name.
      frame.onload = () => frame.contentWindow?.postMessage({ script, job }, "*", farPorts);
      document.body.append(frame);
    });
  } finally {
    for (const { port1 } of channels) port1.close();
    // The worker and its GPU device end with the frame.
    frame.remove();
  }
}

async function fetchWasm(signal: AbortSignal): Promise<ArrayBuffer> {
  const response = await fetch(wasmUrl, { signal });
  if (!response.ok) throw new Error(`Sluice's wasm could not be loaded (HTTP ${response.status})`);
  return response.arrayBuffer();
}
