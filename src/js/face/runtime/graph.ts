import { Handle, buffersIn } from "../buffers/handle.js";
import { supportUsing } from "../disposable.js";
import { SluiceError, className, mismatch, wrongThis } from "../errors.js";
import type { Graph } from "../types/graph.js";
import { checkSynchronous } from "../values/checks.js";
import type { Session } from "../wasm/session.js";

export function capture<R>(session: Session, body: () => R): Graph<R> {
  checkSynchronous("capture", body);
  let result: R | undefined;
  // As `capture` in `src/js/graphs.rs` calls it.
  const capturedBody = (): Float64Array | undefined => {
    session.captures++;
    try {
      result = body();
    } finally {
      session.captures--;
    }
    if (result instanceof Promise) {
      // It can only reject, as a read in here does, and nobody else will see it.
      result.catch(() => {});
      throw mismatch("capture", "a body that neither reads nor returns a promise", result);
    }
    let mayHideHandles = false;
    const found = buffersIn(result, session, () => (mayHideHandles = true));
    return mayHideHandles ? undefined : Float64Array.from(found, ([, handle]) => handle.id);
  };
  const id = session.call((core) => core.capture(capturedBody));
  return new CapturedGraph(new Handle(session, id, 0, 0, 0), result as R);
}

class CapturedGraph<R> implements Graph<R> {
  readonly result: R;
  readonly #handle: Handle;

  static {
    supportUsing(this.prototype);
  }

  constructor(handle: Handle, result: R) {
    this.result = result;
    this.#handle = handle;
    handle.session.collector.watch(handle);
    Object.freeze(this);
  }

  static #handleOf(self: unknown): Handle {
    if (!(#handle in Object(self))) throw wrongThis("Graph", self);
    return (self as CapturedGraph<unknown>).#handle;
  }

  get [Symbol.toStringTag](): string {
    return "Graph";
  }

  launch(args?: unknown): void {
    const { session, id, isStale } = CapturedGraph.#handleOf(this);
    // Anything else may be what an event or a timer passes to its callback.
    if (className(args) === "Object")
      throw mismatch("launch", "no arguments; write to the graph's inputs instead", args);
    session.checkNotClosed();
    if (isStale) throw new SluiceError("device-lost", "the graph was on a device that is gone; capture it again");
    session.call((core) => core.launchGraph(id));
  }

  dispose(): void {
    CapturedGraph.#handleOf(this).dispose();
  }

  declare [Symbol.dispose]: () => void;
}
