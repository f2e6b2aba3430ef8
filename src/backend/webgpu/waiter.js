// A browser does not hear from the GPU when work ends. It looks: Chromium about every 2 ms, Firefox every 100 ms, and
// both whenever something is submitted. So an empty submit, called a nudge here, makes a wait end sooner.

/** A quick nudge takes about 0.1 ms. A wait that has had this many gains too little from more to pay for them. */
const MOST_QUICK_NUDGES = 500;
/** In Firefox, the time between nudges during every wait. */
const SLOW_NUDGE_MS = 1;

export class Waiter {
  /** @type {GPUDevice} */
  #device;
  /** @type {(thrown: unknown) => void} */
  #onThrow;
  /** @type {boolean} */
  #hasLowLatency;
  #isFirefox = globalThis.navigator?.userAgent?.includes("Firefox") ?? false;
  #isStopped = false;

  #slowWaits = 0;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;

  #quickWaits = 0;
  #quickNudgesLeft = 0;
  #isNudgingQuickly = false;

  /**
   * @param {GPUDevice} device
   * @param {(thrown: unknown) => void} onThrow Told when a nudge throws.
   * @param {boolean} hasLowLatency
   */
  constructor(device, onThrow, hasLowLatency) {
    this.#device = device;
    this.#onThrow = onThrow;
    this.#hasLowLatency = hasLowLatency;
  }

  /**
   * @template T
   * @param {Promise<T>} answer From the device.
   * @param {boolean} isUrgent Whether it is one that `latency: "low"` is for.
   * @returns {Promise<T>}
   */
  wait(answer, isUrgent = false) {
    if (isUrgent && this.#hasLowLatency) {
      this.#quickWaits++;
      this.#quickNudgesLeft = MOST_QUICK_NUDGES;
      const end = () => void this.#quickWaits--;
      answer.then(end, end);
      if (!this.#isNudgingQuickly) void this.#nudgeQuickly();
    }
    if (!this.#isFirefox || this.#isStopped) return answer;
    if (this.#slowWaits++ === 0) this.#nudgeSlowly();
    // Nested timers slow to 4 ms, so the next wait starts a chain of its own.
    return answer.finally(() => --this.#slowWaits === 0 && clearTimeout(this.#timer));
  }

  /**
   * Timers are too coarse for this. The browser answers for an error scope as soon as it has handled the calls inside,
   * so each nudge follows that answer for the one before. The thread is free in between, and no queue of nudges grows.
   */
  async #nudgeQuickly() {
    this.#isNudgingQuickly = true;
    try {
      while (this.#quickWaits > 0 && this.#quickNudgesLeft-- > 0 && !this.#isStopped) {
        await this.#errorOf(() => this.#device.queue.submit([]));
      }
    } catch (thrown) {
      this.#onThrow(thrown);
    }
    this.#isNudgingQuickly = false;
  }

  #nudgeSlowly() {
    this.#timer = setTimeout(() => this.#nudgeSlowly(), SLOW_NUDGE_MS);
    try {
      this.#device.queue.submit([]);
    } catch (thrown) {
      this.#onThrow(thrown);
    }
  }

  /**
   * @param {() => unknown} call
   * @returns {Promise<GPUError | null>}
   */
  #errorOf(call) {
    let error;
    this.#device.pushErrorScope("validation");
    try {
      call();
    } finally {
      error = this.#device.popErrorScope().catch(() => null);
    }
    return error;
  }

  /**
   * Firefox answers for a lost device before it says that it is lost, so a wait would seem to have succeeded. Only a
   * lost device has no error for an invalid call.
   * @returns {Promise<void>}
   */
  async newsOfLoss() {
    if (!this.#isFirefox) return;
    if ((await this.#errorOf(() => this.#device.createSampler({ maxAnisotropy: 0 }))) || this.#isStopped) return;
    let timer;
    await Promise.race([this.#device.lost, new Promise((resolve) => (timer = setTimeout(resolve, 1000)))]);
    clearTimeout(timer);
  }

  /** Leaves no timer behind. */
  stop() {
    this.#isStopped = true;
    clearTimeout(this.#timer);
  }
}
