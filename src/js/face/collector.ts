import type { Handle } from "./handle.js";

const MOST_YOUNG = 1024;

/**
 * The garbage collector as the backstop for handles that the app forgets. Registering one costs more than allocating
 * it, and most are disposed at once, so that is put off until the running code has ended.
 */
export class Collector {
  readonly #registry: FinalizationRegistry<number>;
  #young: Handle[] = [];
  #isScheduled = false;

  constructor(collect: (id: number) => void) {
    this.#registry = new FinalizationRegistry(collect);
  }

  watch(handle: Handle): void {
    if (this.#young.push(handle) >= MOST_YOUNG) this.#registerYoung();
    if (this.#isScheduled) return;
    this.#isScheduled = true;
    void Promise.resolve().then(() => {
      this.#isScheduled = false;
      this.#registerYoung();
    });
  }

  #registerYoung(): void {
    for (const handle of this.#young) if (!handle.isGone) this.#registry.register(handle, handle.id);
    this.#young = [];
  }
}
