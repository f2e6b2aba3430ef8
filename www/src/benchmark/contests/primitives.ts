// WebGPU has none of these to compare with, so each stands beside what a page would otherwise do.

import type { DeviceBuffer, Runtime } from "sluice-gpu";
import { count, duration } from "../../ui/format.ts";
import { type Contest, expectEqual, randomWords, repeat } from "../contest.ts";

type Words = DeviceBuffer<"u32">;

interface Primitive {
  title: string;
  note: string;
  /** Both may use `out`, which is as long as `x`. What the GPU gives may go on past the CPU's result. */
  onGpu(gpu: Runtime, x: Words, out: Words): Words;
  onCpu(x: Uint32Array, out: Uint32Array): Uint32Array;
}

const SUM: Primitive = {
  title: "Sum",
  note: "",
  onGpu: (gpu, x) => gpu.reduce(x, "sum"),
  onCpu(x) {
    let sum = 0;
    for (let i = 0; i < x.length; i++) sum = (sum + x[i]) | 0;
    return Uint32Array.of(sum);
  },
};

const SCAN: Primitive = {
  title: "Prefix sum",
  note: "",
  onGpu: (gpu, x, out) => gpu.scan(x, { out }),
  onCpu(x, out) {
    for (let i = 0, sum = 0; i < x.length; i++) out[i] = sum = (sum + x[i]) | 0;
    return out;
  },
};

const SORT: Primitive = {
  title: "Sort",
  note: "Each run copies the unsorted keys first.",
  onGpu(gpu, x, out) {
    out.copyFrom(x);
    gpu.sort(out);
    return out;
  },
  onCpu(x, out) {
    out.set(x);
    return out.sort();
  },
};

const TOP_TEN: Primitive = {
  title: "Top ten",
  note: "JavaScript keeps the best so far, and does not sort the rest.",
  onGpu: (gpu, x) => gpu.topK(x, 10).values,
  onCpu(x) {
    const best = new Uint32Array(10);
    for (let i = 0, least = 0; i < x.length; i++) {
      if (x[i] <= least) continue;
      best[0] = x[i];
      least = best.sort()[0];
    }
    return best.reverse();
  },
};

const COMPACT: Primitive = {
  title: "Keep half",
  note: "The even ones are kept, in order.",
  onGpu: (gpu, x) => gpu.compact(x, "x % 2 == 0").values,
  onCpu(x, out) {
    let kept = 0;
    // A branch here would be mispredicted half of the time.
    for (let i = 0; i < x.length; i++) {
      out[kept] = x[i];
      kept += ~x[i] & 1;
    }
    return out.subarray(0, kept);
  },
};

const HISTOGRAM: Primitive = {
  title: "Histogram",
  note: "They fall into 256 bins.",
  onGpu: (gpu, x) => gpu.histogram(x, { bins: 256, range: [0, 2 ** 32] }),
  onCpu(x) {
    const bins = new Uint32Array(256);
    for (let i = 0; i < x.length; i++) bins[x[i] >>> 24]++;
    return bins;
  },
};

const COLUMNS = 1024;
const BAND = 16;

const TRANSPOSE: Primitive = {
  title: "Transpose",
  note: `They make a matrix of ${count(COLUMNS)} columns.`,
  onGpu: (gpu, x) => gpu.transpose(x, { rows: x.length / COLUMNS, columns: COLUMNS }),
  onCpu(x, out) {
    const rows = x.length / COLUMNS;
    // A band of rows at a time keeps both matrices' lines in the cache.
    for (let top = 0; top < rows; top += BAND) {
      for (let column = 0; column < COLUMNS; column++) {
        for (let row = top; row < top + BAND; row++) out[column * rows + row] = x[row * COLUMNS + column];
      }
    }
    return out;
  },
};

/** Sorting on the CPU blocks the page, so it gets a quarter of the length. */
export const primitiveContests = (length: number): Contest[] =>
  [SUM, SCAN, SORT, TOP_TEN, COMPACT, HISTOGRAM, TRANSPOSE].map((primitive) =>
    contestOf(primitive, primitive === SORT ? length / 4 : length),
  );

function contestOf({ title, note, onGpu, onCpu }: Primitive, length: number): Contest {
  return {
    title,
    words: `${count(length)} random u32, already in each side's own memory. ${note}`.trim(),
    scale: "time",
    format: duration,
    entrants: [
      {
        label: "Sluice",
        isSluice: true,
        async measure({ gpu, time }) {
          const data = randomWords(length);
          const [x, out] = [gpu.from(data), gpu.empty("u32", length)];
          const run = () => gpu.scope(() => void onGpu(gpu, x, out));
          await gpu.rehearse(run);
          const ms = await time((times) => repeat(times, run));
          const wanted = onCpu(data, new Uint32Array(length));
          expectEqual(await onGpu(gpu, x, out).view(0, wanted.length).read(), wanted);
          return ms;
        },
      },
      {
        // This is the reference that the GPU's result is checked against.
        label: "JavaScript, one thread",
        isSluice: false,
        measure({ time }) {
          const [data, out] = [randomWords(length), new Uint32Array(length)];
          return time((times) => repeat(times, () => onCpu(data, out)));
        },
      },
    ],
  };
}
