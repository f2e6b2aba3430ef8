import { gemmWgsl } from "../../../../bench/contenders/webgpu-gemm.js";
import { flops } from "../../ui/format.ts";
import { type Contest, type Entrant, repeat } from "../contest.ts";

const CHECKED_ELEMENTS = 256;
const HAND_TILES = [64, 128];

export function gemmContest(size: number, isSoftware: boolean): Contest {
  const shape = { m: size, n: size, k: size };
  const budgetMs = isSoftware ? 3000 : 10_000;
  const randomMatrix = () => new Float32Array(size * size).map(() => Math.random() - 0.5);

  function check(a: Float32Array, b: Float32Array, c: Float32Array): void {
    repeat(CHECKED_ELEMENTS, () => {
      const [row, column] = [Math.floor(Math.random() * size), Math.floor(Math.random() * size)];
      let wanted = 0;
      for (let i = 0; i < size; i++) wanted += a[row * size + i] * b[i * size + column];
      const got = c[row * size + column];
      if (!(Math.abs(got - wanted) < 1e-3)) throw new Error(`c[${row}, ${column}] is ${got}, not ${wanted}`);
    });
  }

  const sluice = (label: string, isTuned: boolean): Entrant => ({
    label,
    isSluice: true,
    goesLast: isTuned,
    async measure({ gpu, time, signal }) {
      const [hostA, hostB] = [randomMatrix(), randomMatrix()];
      const [a, b, c] = [gpu.from(hostA), gpu.from(hostB), gpu.empty("f32", size * size)];
      const multiply = () => gpu.gemm(a, b, { ...shape, c });
      await gpu.rehearse(multiply, { tune: isTuned && { budgetMs, signal } });
      const ms = await time((repetitions) => repeat(repetitions, multiply));
      check(hostA, hostB, await c.read());
      return ms;
    },
  });

  const byHand: Entrant = {
    label: "By hand, for this size",
    isSluice: false,
    async measure({ hand, time }) {
      const [hostA, hostB] = [randomMatrix(), randomMatrix()];
      const [a, b] = [hand.upload(hostA), hand.upload(hostB)];
      let best = Infinity;
      // A software GPU takes many seconds to compile the large tile.
      for (const tile of isSoftware ? HAND_TILES.slice(0, 1) : HAND_TILES) {
        const c = hand.storage(hostA.byteLength);
        const code = gemmWgsl(shape, { rows: tile, columns: tile });
        best = Math.min(best, await time(await hand.launcher(code, [a, c, b], [size / tile, size / tile])));
        check(hostA, hostB, await hand.read(c, new Float32Array(size * size)));
      }
      return best;
    },
  };

  return {
    title: "Matrix multiply",
    words:
      `f32, ${size} × ${size} × ${size}, with ${budgetMs / 1000} seconds to tune. ` +
      `The hand-written kernel is unrolled, with fixed sizes and no edge checks.`,
    scale: "rate",
    format: (ms) => flops(2 * size ** 3, ms),
    entrants: [sluice("Sluice, untuned", false), sluice("Sluice, tuned", true), byHand],
  };
}
