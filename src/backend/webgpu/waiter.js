// Waiting for the GPU.
//
// A browser does not hear from the GPU when work ends. It looks: Chromium about every 2 ms, Firefox every 100 ms, and
// both whenever something is submitted. So an empty submit, called a nudge here, makes a wait end sooner.

/** A quick nudge takes about 0.1 ms. A wait that has had this many gains too little from more to pay for them. */
const MOST_QUICK_NUDGES = 500;
/** In Firefox, the time between nudges during every wait. */
const SLOW_NUDGE_MS = 1;
// Node has no GPUMapMode unless the app installs it.
const MAP_READ = 1;
const MAP_WRITE = 2;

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
   * @param {(thrown: unknown) => void} onThrow Told when one of the browser's methods throws, which ends the runtime.
   * @param {boolean} hasLowLatency
   */
  constructor(device, onThrow, hasLowLatency) {
    this.#device = device;
    this.#onThrow = onThrow;
    this.#hasLowLatency = hasLowLatency;
  }

  /** @returns {Promise<unknown>} Resolves when the browser next sees that the work so far has ended, with no nudge. */
  workDone() {
    return this.#ask(() => this.#device.queue.onSubmittedWorkDone().catch(() => {}));
  }

  /**
   * The same, for a caller who waits. If the device is lost, that news arrives first.
   * @param {boolean} isUrgent
   * @returns {Promise<void>}
   */
  finished(isUrgent) {
    return this.#ask(() => this.wait(this.workDone(), isUrgent).then(() => this.newsOfLoss()));
  }

  /**
   * @param {GPUBuffer} buffer
   * @param {number} size
   * @param {boolean} isForWriting
   * @returns {Promise<string | undefined>} Why it failed. If the device is lost, that news arrives first.
   */
  map(buffer, size, isForWriting) {
    return this.#ask(() => {
      const mapping = this.wait(buffer.mapAsync(isForWriting ? MAP_WRITE : MAP_READ, 0, size), !isForWriting);
      return mapping.catch((error) => this.finished(false).then(() => String(error.message)));
    });
  }

  /**
   * Reports what the browser throws, before any caller hears of it, and marks the rejection as handled.
   * @template T
   * @param {() => Promise<T>} question
   * @returns {Promise<T>}
   */
  #ask(question) {
    let answer;
    try {
      answer = question();
    } catch (thrown) {
      answer = Promise.reject(thrown);
    }
    // The runtime may be on another device by then, which this one's failures must not end.
    answer.catch((thrown) => this.#isStopped || this.#onThrow(thrown));
    return answer;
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
      if (!this.#isNudgingQuickly) void this.#ask(() => this.#nudgeQuickly());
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
    while (this.#quickWaits > 0 && this.#quickNudgesLeft-- > 0 && !this.#isStopped) {
      await this.#errorOf(() => this.#device.queue.submit([]));
    }
    this.#isNudgingQuickly = false;
  }

  #nudgeSlowly() {
    this.#timer = setTimeout(() => this.#nudgeSlowly(), SLOW_NUDGE_MS);
    void this.#ask(async () => this.#device.queue.submit([]));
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
