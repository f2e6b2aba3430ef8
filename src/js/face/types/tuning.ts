export type KeyPart = string | number | boolean;

export interface TunableSpec<A, C, R> {
  name: string;
  /**
   * A list, or a list of values for each field, for all combinations. The first that works is the default, and the
   * reference for results.
   */
  configs: readonly C[] | { [K in keyof C]: readonly C[K][] };
  /**
   * Records the work for one configuration: any launches, allocations and built-ins. Tuning calls it many times. It
   * must not read, expose, or dispose a handle older than itself. Its work is submitted only after it returns, so it
   * must not change or destroy a texture or `GPUBuffer` that this work uses.
   */
  run(config: C, args: A): R;
  /**
   * Calls with equal keys share a winner. Default: the dtype and `bucket(length)` of each buffer in `args`, and the
   * `bucket` of each positive integer and of each texture's size.
   */
  key?(args: A): KeyPart | readonly KeyPart[];
  /** The error allowed against the reference, relative to its size. Default: exact for integers, tight for floats. */
  tolerance?: number | "unchecked";
}

export interface Tunable<A, C, R = void> {
  /**
   * Runs the best configuration known, once. It never waits or measures. A stored winner is used only once its kernels
   * are the same text as when measured and have compiled here; until then the default runs.
   */
  run(args: A): R;
  best(args: A): C | undefined;
  /**
   * Takes the buffers' contents at the call, and measures on private copies. None of the app's buffers or textures
   * changes, and the app may use or dispose its buffers meanwhile. What a configuration writes, and the buffers that it
   * returns, however they are wrapped, must match the reference.
   */
  tune(args: A, options?: TuneOptions): Promise<TuneReport<C>>;
}

export interface TuneOptions {
  /** What has not had its turn by then is skipped, and measured when a larger budget comes. Default: no limit. */
  budgetMs?: number;
  /** Start afresh although a winner is known, and replace it. */
  force?: boolean;
  signal?: AbortSignal;
  onProgress?(done: number, total: number): void;
  /** The results so far, after each measurement. Those still to come are "skipped" with no reason. */
  onResults?(results: TuneReport["results"], name: string): void;
}

export interface TuneReport<C = unknown> {
  name: string;
  best: C;
  /** "unmeasured": dry mode checked each configuration and took the first valid one. That is never stored. */
  source: "measured" | "cache" | "unmeasured";
  /** In the order of `configs`. No result that is "ok" has fewer `ms` than that of `best`. */
  results: { config: C; status: "ok" | "failed" | "wrong-result" | "skipped"; ms?: number; reason?: string }[];
}

export interface Rehearsal {
  launches: number;
  /** The most that the body's own allocations held at once. */
  peakBytes: number;
  tuned: TuneReport[];
}
