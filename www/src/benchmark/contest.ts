import type { Runtime } from "sluice-gpu";
import type { ByHand } from "./by-hand.ts";

/** What one entrant works with. All that it allocates is freed after its turn. */
export interface Bench {
  gpu: Runtime;
  hand: ByHand;
  signal: AbortSignal;
  /** The milliseconds that one repetition takes. `work` does that many, and may return before the GPU has. */
  time(work: (repetitions: number) => unknown, leastRepetitions?: number): Promise<number>;
}

export interface Entrant {
  label: string;
  isSluice: boolean;
  /** Tuning that runs out of time leaves kernels compiling, which would slow whoever came next. */
  goesLast?: boolean;
  /** Gives milliseconds, and throws if the result is wrong. */
  measure(bench: Bench): Promise<number>;
}

/** One job, done in several ways. */
export interface Contest {
  title: string;
  words: string;
  /** "time" draws the milliseconds themselves, and "rate" draws work per second. */
  scale: "time" | "rate";
  format(ms: number): string;
  entrants: Entrant[];
  /**
   * Set where the entrants are close. The browser's speed drifts by a factor of two within seconds, so such entrants
   * are measured together, and take their batches in turns.
   */
  takesTurns?: boolean;
}

/** The entrants that are measured at one time. */
export interface Heat {
  contest: Contest;
  entrants: Entrant[];
}

export function heatsOf(contests: Contest[]): Heat[] {
  const heats = contests.flatMap((contest) => {
    const groups = contest.takesTurns ? [contest.entrants] : contest.entrants.map((entrant) => [entrant]);
    return groups.map((entrants) => ({ contest, entrants }));
  });
  const isLate = ({ entrants }: Heat) => entrants.some(({ goesLast }) => goesLast);
  return [...heats.filter((heat) => !isLate(heat)), ...heats.filter(isLate)];
}

export function expectEqual(got: ArrayLike<number>, wanted: ArrayLike<number>): void {
  if (got.length !== wanted.length) throw new Error(`got ${got.length} elements, not ${wanted.length}`);
  for (let i = 0; i < wanted.length; i++) {
    if (got[i] !== wanted[i]) throw new Error(`element ${i} is ${got[i]}, not ${wanted[i]}`);
  }
}

export function randomWords(length: number): Uint32Array<ArrayBuffer> {
  const words = new Uint32Array(length);
  for (let i = 0; i < length; i++) words[i] = Math.random() * 2 ** 32;
  return words;
}

export function repeat(times: number, body: () => unknown): void {
  for (let i = 0; i < times; i++) body();
}
