// What the runtime asks to have done later.

/** As `Chore` in `src/stream/mod.rs`. */
export const enum Chore {
  Flush,
  Age,
  StoreTuning,
}

type Timer = ReturnType<typeof setTimeout>;

const AGEING_MS = 5000;

export class Chores {
  readonly #run: (chore: Chore) => void;
  readonly #endTurn: () => void;
  /**
   * A test runner's fake timers may drop a timer, so each request gets a new one. The first stays too, because a
   * stream of requests would otherwise put the chore off for ever.
   */
  readonly #timers = new Map<Chore, { first: Timer; latest?: Timer }>();
  #isTurnEnding = false;

  /** `endTurn` is called once the code that asked for a flush has ended. */
  constructor(run: (chore: Chore) => void, endTurn: () => void) {
    this.#run = run;
    this.#endTurn = endTurn;
  }

  schedule(chore: Chore): void {
    const timer = chore === Chore.Age ? Chores.#ageLater(new WeakRef(this)) : setTimeout(() => this.#fire(chore), 0);
    const timers = this.#timers.get(chore);
    clearTimeout(timers?.latest);
    this.#timers.set(chore, timers ? { first: timers.first, latest: timer } : { first: timer });
    if (chore !== Chore.Flush || this.#isTurnEnding) return;
    this.#isTurnEnding = true;
    void Promise.resolve().then(() => {
      this.#isTurnEnding = false;
      this.#endTurn();
    });
  }

  /** Ageing is no reason for Node, or for a runtime that the app has forgotten, to stay alive. */
  static #ageLater(reference: WeakRef<Chores>): Timer {
    const timer = setTimeout(() => {
      const chores = reference.deref();
      if (chores) chores.#fire(Chore.Age);
    }, AGEING_MS);
    (timer as { unref?(): void }).unref?.();
    return timer;
  }

  #fire(chore: Chore): void {
    this.#cancel(chore);
    this.#run(chore);
  }

  #cancel(chore: Chore): void {
    const timers = this.#timers.get(chore);
    clearTimeout(timers?.first);
    clearTimeout(timers?.latest);
    this.#timers.delete(chore);
  }

  cancelAll(): void {
    for (const chore of this.#timers.keys()) this.#cancel(chore);
  }
}
