import { createRuntime } from "sluice-gpu";

const gpu = await createRuntime();
const a = gpu.from([1, 2, 3, 4, 5, 6]); // 2×3
const b = gpu.from([1, 0, 1, 0, 1, 0]); // stored as 2×3, used as 3×2
const c = gpu.from([100, 100, 100, 100]);
gpu.gemm(a, b, { m: 2, n: 2, k: 3, transposeB: true, beta: 1, c });
console.log(await c.read()); // prints: 104, 102, 110, 105
gpu.dispose();
