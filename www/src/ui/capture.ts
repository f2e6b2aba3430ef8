import { onAbort } from "./dom.ts";
import { messageOf } from "./format.ts";

export interface CaptureDevice {
  name: "camera" | "microphone";
  constraints: MediaStreamConstraints;
}

/** Asks for the device, and releases it when `signal` aborts, also if the visitor allows it only after that. */
export async function capture({ name, constraints }: CaptureDevice, signal: AbortSignal): Promise<MediaStream> {
  if (!navigator.mediaDevices?.getUserMedia) {
    throw new Error(
      `This browser offers no ${name} here. It needs a page that is served over HTTPS or from localhost.`,
    );
  }
  const stream = await navigator.mediaDevices.getUserMedia(constraints).catch((error: unknown) => {
    throw new Error(explain(name, error));
  });
  onAbort(signal, () => stream.getTracks().forEach((track) => track.stop()));
  signal.throwIfAborted();
  return stream;
}

function explain(name: string, error: unknown): string {
  switch (error instanceof Error && error.name) {
    case "NotAllowedError":
      return `Permission to use the ${name} was refused. You can allow it in the browser's settings for this site.`;
    case "NotFoundError":
      return `The browser found no ${name}.`;
    case "NotReadableError":
      return `The ${name} could not be started. Another program may be using it.`;
    default:
      return `The ${name} could not be opened: ${messageOf(error)}`;
  }
}
