// A browser does not hear from the GPU when work ends. It looks: Chromium about every 2 ms, Firefox every 100 ms, and
// both whenever something is submitted. So an empty submit, called a nudge here, makes a wait end sooner.

/** With low latency, the time between nudges. */
const QUICK_NUDGE_MS = 0.1;
/** A wait that has lasted this long gains too little from quick nudges to keep a core busy for them. */
const QUICK_WAIT_MS = 50;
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
  /** @type {MessageChannel | undefined} Timers are too coarse for quick nudges, so messages drive them. */
  #channel;
  /** @type {number | undefined} When the quick nudges end. The first message after a wait begins sets it. */
  #quickUntil;
  #lastNudge = 0;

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
   * For any answer from the device.
   * @template T
   * @param {Promise<T>} answer
   * @returns {Promise<T>}
   */
  wait(answer) {
    if (!this.#isFirefox || this.#isStopped) return answer;
    if (this.#slowWaits++ === 0) this.#nudgeSlowly();
    // Nested timers slow to 4 ms, so the next wait starts a chain of its own.
    return answer.finally(() => --this.#slowWaits === 0 && clearTimeout(this.#timer));
  }

  /**
   * For the answers that `latency: "low"` is about: a read's mapping, and the end of the work before a `sync`.
   * @template T
   * @param {Promise<T>} answer
   * @returns {Promise<T>}
   */
  waitUrgently(answer) {
    if (this.#hasLowLatency && !this.#isStopped) {
      this.#quickWaits++;
      const end = () => void this.#quickWaits--;
      answer.then(end, end);
      this.#startQuickNudges();
    }
    return this.wait(answer);
  }

  #nudgeSlowly() {
    this.#timer = setTimeout(() => this.#nudgeSlowly(), SLOW_NUDGE_MS);
    this.#nudge();
  }

  #startQuickNudges() {
    this.#quickUntil = undefined;
    const { port1, port2 } = (this.#channel ??= new MessageChannel());
    if (port1.onmessage) return;
    // Each message is a task of its own, so other tasks and rendering run between them. Its time stamp serves as the
    // clock, because a test runner's fake timers stop `performance.now`.
    port1.onmessage = ({ timeStamp: now }) => {
      if (this.#quickUntil === undefined) [this.#quickUntil, this.#lastNudge] = [now + QUICK_WAIT_MS, now];
      if (this.#quickWaits === 0 || now > this.#quickUntil) {
        // A port that is listened to keeps Node running, and keeps the runtime from the garbage collector.
        port1.onmessage = null;
        return;
      }
      port2.postMessage(null);
      if (now - this.#lastNudge < QUICK_NUDGE_MS) return;
      this.#lastNudge = now;
      this.#nudge();
    };
    port2.postMessage(null);
  }

  #nudge() {
    if (this.#isStopped) return;
    try {
      this.#device.queue.submit([]);
    } catch (thrown) {
      this.#onThrow(thrown);
    }
  }

  /**
   * Firefox answers for a lost device before it says that it is lost, so a wait would seem to have succeeded. Only a
   * lost device has no error for an invalid call.
   * @returns {Promise<void>}
   */
  async newsOfLoss() {
    if (!this.#isFirefox) return;
    let error;
    this.#device.pushErrorScope("validation");
    try {
      this.#device.createSampler({ maxAnisotropy: 0 });
    } finally {
      error = this.#device.popErrorScope().catch(() => null);
    }
    if ((await error) || this.#isStopped) return;
    let timer;
    await Promise.race([this.#device.lost, new Promise((resolve) => (timer = setTimeout(resolve, 1000)))]);
    clearTimeout(timer);
  }

  /** Leaves no timer and no open port behind. */
  stop() {
    this.#isStopped = true;
    clearTimeout(this.#timer);
    this.#channel?.port1.close();
  }
}
