import type { Session } from "../wasm/session.js";
import type { Handle } from "./handle.js";

const LEAST_YOUNG_TO_SWEEP = 1024;

/**
 * The garbage collector as the backstop for handles that the app forgets. Registering one costs more than allocating
 * it, and most are disposed at once, so that is put off until the running code has ended.
 */
export class Collector {
  readonly #session: Session;
  readonly #registry: FinalizationRegistry<[id: number, generation: number]>;
  #young: Handle[] = [];
  #sweepAt = LEAST_YOUNG_TO_SWEEP;
  #isScheduled = false;

  constructor(session: Session) {
    this.#session = session;
    this.#registry = new FinalizationRegistry(([id, generation]) => {
      if (generation === session.generation) session.callIfUsable((core) => core.collect(id));
    });
  }

  watch(handle: Handle): void {
    if (this.#young.push(handle) >= this.#sweepAt) this.#sweep();
    if (this.#isScheduled) return;
    void Promise.resolve().then(() => this.#registerYoung());
    this.#isScheduled = true;
  }

  /** Unregisters at once. The registry frees records only in a later task, which a loop of awaits may never reach. */
  forget(handle: Handle): void {
    handle.isGone = true;
    if (handle.isRegistered) this.#registry.unregister(handle);
  }

  /** Drops the young handles that are disposed. A scope disposes its handles inside the wasm, so that is asked. */
  #sweep(): void {
    const isLive = (handle: Handle): boolean =>
      !handle.isGone && !handle.isStale && this.#session.callIfUsable((core) => core.isGone(handle.id)) === false;
    this.#young = this.#young.filter(isLive);
    this.#sweepAt = Math.max(LEAST_YOUNG_TO_SWEEP, 2 * this.#young.length);
  }

  #registerYoung(): void {
    this.#isScheduled = false;
    this.#sweep();
    for (const handle of this.#young) {
      this.#registry.register(handle, [handle.id, handle.generation], handle);
      handle.isRegistered = true;
    }
    this.#young = [];
    this.#sweepAt = LEAST_YOUNG_TO_SWEEP;
  }
}
