import type { Kernel, Runtime } from "sluice-gpu";

export interface Workload {
  name: string;
  lesson: string;
  /** The region of this file that the page shows. */
  region: string;
  /** Yields after each call that may change the pool, saying what it was. */
  steps(gpu: Runtime, kernel: Kernel): Generator<string>;
}

const ROUNDS = 48;
const size = 64 * 1024;
const data = new Float32Array(size).fill(1);
/** Only the memory matters here, so the kernel does next to no work. */
const grid = { threads: 64 };

export const WORKLOADS: Workload[] = [
  {
    name: "Allocate and upload, but never execute",
    lesson:
      "Each copy locks its chunk, so the next upload needs a new buffer. Nothing is launched, so a limit on launches " +
      "alone would never submit.",
    region: "upload",
    *steps(gpu) {
      const target = gpu.empty("f32", size);
      for (let round = 0; round < ROUNDS; round++) {
        // #region upload
        const chunk = gpu.from(data);
        yield "upload";
        target.copyFrom(chunk);
        yield "copy";
        chunk.dispose();
        yield "dispose";
        // #endregion
      }
    },
  },
  {
    name: "A chain of launches",
    lesson:
      "A kernel's output may take a locked buffer at once, because recorded work keeps its order. Two buffers serve " +
      "the whole chain, whatever the thresholds.",
    region: "chain",
    *steps(gpu, kernel) {
      let x = gpu.from(data);
      for (let round = 0; round < ROUNDS; round++) {
        // #region chain
        const y = gpu.empty("f32", size);
        kernel.launch({ x, y }, grid);
        yield "launch";
        x.dispose();
        x = y;
        yield "dispose";
        // #endregion
      }
    },
  },
  {
    name: "Upload and launch, in mixed sizes",
    lesson: "Buffers are pooled by size class. After each submit, the next uploads find their sizes waiting.",
    region: "mixed",
    *steps(gpu, kernel) {
      const chunks = [size, size / 4, size / 2, size / 4].map((length) => data.subarray(0, length));
      for (let round = 0; round < ROUNDS; round++) {
        // #region mixed
        const x = gpu.from(chunks[round % 4]);
        yield "upload";
        const y = gpu.empty("f32", x.length);
        kernel.launch({ x, y }, grid);
        yield "launch";
        x.dispose();
        y.dispose();
        yield "dispose";
        // #endregion
      }
    },
  },
  {
    name: "Allocate much, use little",
    lesson: "An allocation takes GPU memory only when work first refers to it. Here, one in eight ever does.",
    region: "lazy",
    *steps(gpu) {
      const kept = [];
      for (let round = 0; round < ROUNDS; round++) {
        // #region lazy
        const x = gpu.zeros("f32", size);
        kept.push(x);
        yield "allocate";
        if (round % 8 === 7) {
          x.write(data);
          yield "write";
        }
        // #endregion
      }
    },
  },
];
