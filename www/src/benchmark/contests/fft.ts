import { spectrumOf } from "../../../../bench/work/spectrum.js";
import { count, duration } from "../../ui/format.ts";
import { type Contest, type Entrant, repeat } from "../contest.ts";

const ROW = 1024;
/** A row's sums reach about 30, where an f32 is good to 2 × 10⁻⁶. */
const TOLERANCE = 1e-3;

export function fftContest(floats: number): Contest {
  const randomSignals = () => new Float32Array(floats).map(() => Math.random() - 0.5);
  const sluice: Entrant = {
    label: "Sluice",
    isSluice: true,
    async measure({ gpu, time }) {
      const signals = randomSignals();
      const [x, out] = [gpu.from(signals), gpu.empty("f32", floats)];
      const transform = () => gpu.fft(x, { shape: ROW, out });
      await gpu.rehearse(transform);
      const ms = await time((times) => repeat(times, transform));
      const [got, wanted] = [await out.read(), spectrumOf(signals, [ROW])];
      const wrong = got.findIndex((value, i) => !(Math.abs(value - wanted[i]) < TOLERANCE));
      if (wrong >= 0) throw new Error(`element ${wrong} is ${got[wrong]}, not ${wanted[wrong]}`);
      return ms;
    },
  };
  const javaScript: Entrant = {
    label: "JavaScript, one thread",
    isSluice: false,
    measure({ time }) {
      const signals = randomSignals();
      // The reference remembers its answer for each array, so each run gets a new view.
      return time((times) => repeat(times, () => spectrumOf(signals.subarray(), [ROW])));
    },
  };
  return {
    title: "Fourier transform",
    words: `${count(floats / ROW / 2)} rows of ${count(ROW)} complex numbers. JavaScript runs a plain radix-2 FFT, in f64.`,
    scale: "time",
    format: duration,
    entrants: [sluice, javaScript],
  };
}
