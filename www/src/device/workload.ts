import type { DeviceBuffer, Runtime } from "sluice-gpu";
import { onAbort } from "../ui/dom.ts";

const TICK_MS = 500;
const MOST_BUFFERS = 8;
const BUFFER_LENGTH = 16_384;

interface WorkloadOptions {
  signal: AbortSignal;
  isOn(): boolean;
  /** Called in the task that made the launches, so that they are still pending. */
  onTick(): void;
}

/** Gives the live values something to show: each tick uses one buffer more than the last, and then it starts over. */
export function runWorkload(gpu: Runtime, { signal, isOn, onTick }: WorkloadOptions): void {
  let held: DeviceBuffer[] = [];
  const release = () => held.forEach((buffer) => buffer.dispose());
  const timer = setInterval(() => {
    release();
    const length = isOn() ? (held.length % MOST_BUFFERS) + 1 : 0;
    held = Array.from({ length }, () => gpu.zeros("f32", BUFFER_LENGTH));
    for (const x of held) gpu.elementwise("x = x + 1;", { x });
    onTick();
  }, TICK_MS);
  onAbort(signal, () => {
    clearInterval(timer);
    release();
  });
}
