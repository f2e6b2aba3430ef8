import { createRuntime } from "sluice-gpu";

const gpu = await createRuntime({ backend: "dry" });
const [a, b] = [gpu.zeros("f32", 64 * 64), gpu.zeros("f32", 64 * 64)];
const step = () => gpu.gemm(a, b, { m: 64, n: 64, k: 64 });

const { tuned } = await gpu.rehearse(step, { tune: { budgetMs: 2000 } });
console.log(tuned.map(({ name }) => name)); // prints: gemm
