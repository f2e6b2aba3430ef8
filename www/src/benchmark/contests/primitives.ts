// WebGPU has no sum, scan or sort to compare with, so these stand beside what a page would otherwise do.

import type { DeviceBuffer, Runtime } from "sluice-gpu";
import { count, duration } from "../../ui/format.ts";
import { type Contest, expectEqual, randomWords, repeat } from "../contest.ts";

type Words = DeviceBuffer<"u32">;

interface Primitive {
  title: string;
  note: string;
  /** Both may use `out`, which is as long as `x`. */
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
  note: " Each run copies the unsorted keys first.",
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

/** Sorting on the CPU blocks the page, so it gets a quarter of the length. */
export const primitiveContests = (length: number): Contest[] => [
  contestOf(SUM, length),
  contestOf(SCAN, length),
  contestOf(SORT, length / 4),
];

function contestOf({ title, note, onGpu, onCpu }: Primitive, length: number): Contest {
  return {
    title,
    words: `${count(length)} random u32, already in each side's own memory.${note}`,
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
          expectEqual(await onGpu(gpu, x, out).read(), onCpu(data, new Uint32Array(length)));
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
