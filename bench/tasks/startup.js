import { checkEach } from "../work/check.js";
import { addWgsl } from "../work/kernels.js";

/** Ms from the start of the import to each milestone. It needs a new worker, and loads the shipped bundle. */
export async function firstResult({ isBaseline }) {
  const start = performance.now();
  const { createRuntime } = await import(
    new URL(`${isBaseline ? "baseline/" : ""}dist/index.js`, import.meta.url).href
  );
  const imported = performance.now() - start;
  const gpu = await createRuntime();
  const ready = performance.now() - start;
  const y = gpu.empty("f32", 3);
  gpu.kernel(addWgsl()).launch({ x: gpu.from([1, 2, 3]), b: gpu.from([10, 10, 10]), y }, { threads: 3 });
  const output = await y.read();
  const result = performance.now() - start;
  checkEach(output, (i) => 11 + i);
  gpu.dispose();
  return { imported, ready, result };
}
