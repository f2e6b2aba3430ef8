import type { Runtime } from "sluice-gpu";

export interface ViewContext {
  /** The page's runtime: dry where there is no WebGPU. */
  gpu: Runtime;
  /** Aborted when the visitor leaves the view, or the device is lost. */
  signal: AbortSignal;
  /** What follows the "?" in the route. */
  query: URLSearchParams;
}

/** A view is started anew each time it is shown, and after each recovery from a lost device. */
export interface View {
  html: string;
  start(context: ViewContext): void | Promise<void>;
}
