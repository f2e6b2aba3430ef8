import type { DeviceBuffer, Runtime, TuneOptions, TuneReport } from "sluice-gpu";
import wgsl from "./textbook.wgsl";

type Shape = [m: number, n: number, k: number];
type Matrices = Record<"a" | "b" | "c", DeviceBuffer<"f32">>;

export interface Subject {
  name: string;
  description: string;
  /** The region of this file that the page shows. */
  region: string;
  shape: Shape;
  tune(gpu: Runtime, matrices: Matrices, tune: TuneOptions): Promise<TuneReport>;
}

const builtIn = ([m, n, k]: Shape): Subject => ({
  name: `Built-in GEMM, ${m} × ${n} × ${k}`,
  description:
    "A rehearsal calls your code without running it, then tunes every built-in that it met. " +
    "The budget is checked between configurations.",
  region: "built-in",
  shape: [m, n, k],
  async tune(gpu, { a, b }, tune) {
    const shape = { m, n, k };
    // #region built-in
    const work = () => gpu.gemm(a, b, shape);
    const run = gpu.rehearse(work, { tune });
    const [report] = (await run).tuned;
    // #endregion
    return report;
  },
});

const textbook = (N: number): Subject => ({
  name: `Your own kernel, ${N} × ${N} × ${N}`,
  description: `A textbook tiled multiply, with two traps: 12 does not divide ${N}, and 64 × 64 threads are too many.`,
  region: "own",
  shape: [N, N, N],
  tune(gpu, matrices, tune) {
    const launch = (TILE: number, args: Matrices) =>
      gpu.kernel(wgsl, { constants: { TILE, N } }).launch(args, { threads: [N, N] });
    // #region own
    const multiply = gpu.tunable({
      name: "multiply",
      configs: [8, 2, 4, 12, 16, 64],
      run: launch,
    });
    return multiply.tune(matrices, tune);
    // #endregion
  },
});

/** A software GPU gets small sizes, so that a search on it still ends in seconds. */
export function subjectsFor({ properties }: Runtime): Subject[] {
  const sizes = properties.isSoftware ? [128, 256] : [1024, 256, 2048];
  const wide = properties.isSoftware ? 512 : 4096;
  const squares = sizes.map((size) => builtIn([size, size, size]));
  return [...squares, builtIn([1, wide, wide]), textbook(properties.isSoftware ? 64 : 512)];
}

/** Tunes the subject on random matrices, which last only as long as the search. */
export async function tuneSubject(gpu: Runtime, subject: Subject, options: TuneOptions): Promise<TuneReport> {
  const [m, n, k] = subject.shape;
  const random = (length: number) => gpu.from(new Float32Array(length).map(() => Math.random() - 0.5));
  const matrices = { a: random(m * k), b: random(k * n), c: gpu.zeros("f32", m * n) };
  try {
    return await subject.tune(gpu, matrices, options);
  } finally {
    for (const matrix of Object.values(matrices)) matrix.dispose();
  }
}
