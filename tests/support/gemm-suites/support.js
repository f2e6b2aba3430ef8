import { shareOf } from "../gemm-problems.js";

/** A software GPU is slow to compile a kernel, so it gets only every `step`th problem. */
export const thinned = (gpu, step, problems) =>
  gpu.device && gpu.properties.isSoftware ? shareOf(problems, step, 0) : problems;

/** The untuned rule gives these to the tiles, to the tiles with k split, and to a matrix-vector kernel. */
export const SHAPES = {
  tiled: { m: 37, n: 43, k: 75 },
  split: { m: 9, n: 6, k: 1035 },
  vector: { m: 1, n: 131, k: 531 },
};
