import type { Runtime } from "sluice-gpu";
import { byId, element, onAbort, prefersStillness } from "./dom.ts";
import { EXECUTOR_WORDS, type Executor, executorOf } from "./executor.ts";
import { messageOf } from "./format.ts";
import { FrameFigures } from "./frame-figures.ts";
import { recall, remember } from "./memory.ts";

export interface Film {
  /** The name under which Pause is kept. */
  key: string;
  /** Whether time changes the picture. If not, a frame is drawn only after `redraw`. */
  moves(): boolean;
  /** Records a frame before it returns, and resolves when that has run. `seconds` is 0 for a frame that stands still. */
  draw(seconds: number): Promise<void>;
  onPauseChange?(isPaused: boolean): void;
}

/** No frame is begun while this many are unfinished, so a slow GPU drops frames and does not queue them. */
const MOST_UNDER_WAY: Record<Executor, number> = { gpu: 3, software: 1, cpu: 1 };
const LONGEST_STEP_SECONDS = 0.5;

/** Runs a view's frames. The view has the elements #bench, #pause, #frame-figures and #executor. */
export class FrameLoop {
  isPaused: boolean;
  readonly #gpu: Runtime;
  readonly #signal: AbortSignal;
  readonly #film: Film;
  readonly #executor: Executor;
  readonly #figures = new FrameFigures(byId("frame-figures"));
  readonly #pause = byId<"button">("pause");
  #underWay = 0;
  #isStale = false;
  #isInSight = true;
  #hasFailed = false;
  #lastFrame?: number;
  #restsUntil = 0;

  constructor(gpu: Runtime, signal: AbortSignal, film: Film) {
    [this.#gpu, this.#signal, this.#film, this.#executor] = [gpu, signal, film, executorOf(gpu.properties)];
    byId("executor").textContent = EXECUTOR_WORDS[this.#executor];
    this.isPaused = prefersStillness() || recall(`${film.key}:paused`) === "true";
    this.#pause.textContent = this.isPaused ? "Play" : "Pause";
    this.#pause.onclick = () => this.setPaused(!this.isPaused);

    const sightings = new IntersectionObserver((entries) => (this.#isInSight = entries.at(-1)!.isIntersecting));
    sightings.observe(byId("bench"));
    onAbort(signal, () => sightings.disconnect());
    // Time in a hidden tab is not a slow frame.
    document.addEventListener("visibilitychange", () => this.#standStill(), { signal });
    requestAnimationFrame(this.#tick);
  }

  /** Asks for a frame, also while paused. It is a fresh try after a frame has failed. */
  redraw(): void {
    [this.#isStale, this.#hasFailed] = [true, false];
    this.#pause.disabled = !this.#film.moves();
  }

  setPaused(isPaused: boolean): void {
    this.isPaused = isPaused;
    this.#pause.textContent = isPaused ? "Play" : "Pause";
    remember(`${this.#film.key}:paused`, String(isPaused));
    this.#film.onPauseChange?.(isPaused);
    this.redraw();
  }

  readonly #tick = (now: number): void => {
    if (this.#signal.aborted) return;
    requestAnimationFrame(this.#tick);
    const isMoving = !this.isPaused && this.#isInSight && !this.#hasFailed && this.#film.moves();
    if (!isMoving) this.#standStill();
    if (!(isMoving || this.#isStale) || this.#underWay >= MOST_UNDER_WAY[this.#executor]) return;
    if (now < this.#restsUntil) return;
    const seconds = Math.min((now - (this.#lastFrame ?? now)) / 1000, LONGEST_STEP_SECONDS);
    if (isMoving) this.#lastFrame = now;
    this.#isStale = false;
    void this.#draw(seconds);
  };

  #standStill(): void {
    this.#lastFrame = undefined;
    this.#figures.showStill();
  }

  async #draw(seconds: number): Promise<void> {
    this.#underWay++;
    try {
      const [began, before] = [performance.now(), this.#gpu.stats()];
      const finished = this.#film.draw(seconds);
      const [ended, after] = [performance.now(), this.#gpu.stats()];
      // The CPU backend runs kernels on this thread, so the page gets some time to answer the visitor in between.
      if (this.#executor === "cpu") this.#restsUntil = ended + (ended - began) / 2;
      await finished;
      if (this.#signal.aborted) return;
      document.getElementById("frame-failure")?.remove();
      this.#figures.addFrame(before, after);
      if (this.#lastFrame !== undefined) this.#figures.addTick(performance.now());
    } catch (error) {
      this.#fail(error);
    } finally {
      this.#underWay--;
    }
  }

  #fail(error: unknown): void {
    [this.#hasFailed, this.#isStale] = [true, false];
    // The shell reports a lost device, and starts the view again on the next one.
    if (this.#signal.aborted || (error as { code?: string }).code === "device-lost") return;
    const words = `A frame failed, so the picture has stopped: ${messageOf(error)}`;
    document.getElementById("frame-failure")?.remove();
    byId("bench").before(element("p", { id: "frame-failure", className: "notice bad", role: "alert" }, words));
  }
}
