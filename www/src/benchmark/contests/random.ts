import { count, duration } from "../../ui/format.ts";
import { type Contest, type Entrant, repeat } from "../contest.ts";

const BINS = 16;

/** The two sides have different generators, so each is checked for filling the unit interval evenly. */
function expectUniform(values: Float32Array): void {
  const counts = new Uint32Array(BINS);
  for (const value of values) {
    if (!(value >= 0 && value <= 1)) throw new Error(`${value} is not between 0 and 1`);
    counts[Math.min(Math.floor(value * BINS), BINS - 1)]++;
  }
  const expected = values.length / BINS;
  const stray = counts.find((found) => Math.abs(found - expected) > 7 * Math.sqrt(expected));
  if (stray !== undefined) throw new Error(`a bin has ${stray} numbers, and should have about ${expected}`);
}

export function randomContest(length: number): Contest {
  const sluice: Entrant = {
    label: "Sluice",
    isSluice: true,
    async measure({ gpu, time }) {
      let seed = 0;
      const draw = () => gpu.random(length, { seed: seed++ });
      const ms = await time((times) => repeat(times, () => draw().dispose()));
      expectUniform(await draw().read());
      return ms;
    },
  };
  const javaScript: Entrant = {
    label: "JavaScript, one thread",
    isSluice: false,
    async measure({ time }) {
      const out = new Float32Array(length);
      const fill = () => {
        for (let i = 0; i < length; i++) out[i] = Math.random();
      };
      const ms = await time((times) => repeat(times, fill));
      expectUniform(out);
      return ms;
    },
  };
  return {
    title: "Random numbers",
    words: `${count(length)} uniform f32, by Philox and by Math.random. Both are checked only for an even spread.`,
    scale: "time",
    format: duration,
    entrants: [sluice, javaScript],
  };
}
