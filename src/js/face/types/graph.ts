/// <reference lib="esnext.disposable" preserve="true" />

/**
 * Owns its temporaries and the handles in `result`, and keeps alive the older buffers that it uses. To change an
 * input, write to that buffer between launches. Plain values, uploaded data and configurations are as at the capture.
 * Every launch repeats the body's zeroing, fills and uploads, and overwrites `result`. No scope disposes its handles.
 */
export interface Graph<R> extends Disposable {
  /** What the body returned. Before the first launch, reading it rejects with "not-executed". */
  readonly result: R;
  /** As if the body ran again: in order with other work, with failures travelling, in traces and rehearsals. */
  launch(): void;
  /** Never throws. Work that is already launched still runs, and a `clone()` of a result stays. */
  dispose(): void;
}
