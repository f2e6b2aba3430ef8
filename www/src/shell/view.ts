import type { Runtime } from "sluice-gpu";

export interface Visit {
  /** Aborted when the visitor leaves the view, or the page's runtime changes. */
  signal: AbortSignal;
  /** What follows the "?" in the route. */
  query: URLSearchParams;
}

export interface ViewContext extends Visit {
  /** The page's runtime: dry where there is no WebGPU. */
  gpu: Runtime;
}

/** A view is shown anew at each visit, and after each change of the page's runtime. */
export interface View {
  html: string;
  /** Sets up what needs no GPU, so that it works while the browser is still looking for one. */
  open?(visit: Visit): void | Promise<void>;
  start?(context: ViewContext): void | Promise<void>;
}
