import type { RuntimeStats } from "sluice-gpu";
import { element } from "./dom.ts";
import { count } from "./format.ts";

const RECENT_FRAMES = 20;
const RATE_WINDOW_MS = 700;

/** Shows what frames cost, from the differences between the runtime's `stats()` before and after each. */
export class FrameFigures {
  readonly #launches: HTMLElement;
  readonly #submits: HTMLElement;
  readonly #created: HTMLElement;
  readonly #rate: HTMLElement;
  /** How many textures and buffers each recent frame created. */
  readonly #recent: number[] = [];
  #frames = 0;
  #window?: { began: number; frames: number };

  constructor(list: HTMLElement) {
    const add = (id: string, name: string): HTMLElement => {
      const value = element("dd", { id }, "–");
      list.append(element("div", {}, element("dt", {}, name), value));
      return value;
    };
    this.#launches = add("frame-launches", "Launches a frame");
    this.#submits = add("frame-submits", "Submits a frame");
    this.#created = add("frame-created", "New textures and buffers");
    this.#rate = add("frame-rate", "Frames a second");
  }

  /** Call it once a frame has succeeded. */
  addFrame(before: RuntimeStats, after: RuntimeStats): void {
    if (this.#recent.push(after.buffersCreated - before.buffersCreated) > RECENT_FRAMES) this.#recent.shift();
    const created = this.#recent.reduce((sum, value) => sum + value);
    const first = ++this.#frames === 1 ? "the first frame" : `the first ${this.#frames} frames`;
    const span = this.#frames > RECENT_FRAMES ? `the last ${RECENT_FRAMES} frames` : first;
    this.#launches.textContent = count(after.launches - before.launches);
    this.#submits.textContent = count(after.submits - before.submits);
    this.#created.replaceChildren(count(created), element("small", {}, ` in ${span}`));
  }

  /** Counts a finished frame of a moving picture towards the rate. */
  addTick(now: number): void {
    if (!this.#window) {
      this.#window = { began: now, frames: 0 };
      this.#rate.textContent = "–";
      return;
    }
    const [frames, ms] = [++this.#window.frames, now - this.#window.began];
    if (ms < RATE_WINDOW_MS) return;
    const rate = (frames * 1000) / ms;
    this.#rate.textContent = rate.toFixed(rate < 10 ? 1 : 0);
    this.#window = { began: now, frames: 0 };
  }

  /** A picture that stands still has no rate, and the time that it stands must not count towards the next. */
  showStill(): void {
    this.#window = undefined;
    if (this.#rate.textContent !== "Still") this.#rate.textContent = "Still";
  }
}
