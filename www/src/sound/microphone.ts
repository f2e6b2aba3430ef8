import type { CaptureDevice } from "../ui/capture.ts";
import { onAbort } from "../ui/dom.ts";
import { SECONDS_SHOWN } from "./scale.ts";
import { type Sound, readLooped } from "./sound.ts";
import tapScript from "./tap.ts?script";

/** The browser's filters for calls would take steady tones for noise, and remove them. */
export const MICROPHONE: CaptureDevice = {
  name: "microphone",
  constraints: { audio: { echoCancellation: false, noiseSuppression: false, autoGainControl: false } },
};

export async function microphoneSound(stream: MediaStream, signal: AbortSignal): Promise<Sound> {
  // It has the device's own rate, because some browsers connect a microphone to no other.
  const context = new AudioContext();
  onAbort(signal, () => void context.close());
  const url = URL.createObjectURL(new Blob([tapScript], { type: "text/javascript" }));
  await context.audioWorklet.addModule(url).finally(() => URL.revokeObjectURL(url));

  // The ring holds the picture's seconds, and the window that reaches back from its oldest column.
  const ring = new Float32Array(Math.ceil(context.sampleRate * (SECONDS_SHOWN + 1)));
  let [position, isRunning] = [0, false];
  const tap = new AudioWorkletNode(context, "tap", { channelCount: 1, channelCountMode: "explicit" });
  tap.port.onmessage = ({ data }: MessageEvent<Float32Array>) => {
    if (isRunning) for (const sample of data) ring[position++ % ring.length] = sample;
  };
  onAbort(signal, () => tap.port.close());
  // The tap's output is silent. It is connected because some browsers run only what leads to the speakers.
  context.createMediaStreamSource(stream).connect(tap).connect(context.destination);

  return {
    description: "The microphone is on until you choose another source or leave. Its sound stays in this browser.",
    rate: context.sampleRate,
    position: () => position,
    read: (start, into) => readLooped(ring, start, into),
    setRunning: (value) => (isRunning = value),
  };
}
