import { createRuntime } from "sluice-gpu";

const gpu = await createRuntime({ backend: "dry", memoryLimit: 100 * 2 ** 20 });
const [a, b] = [gpu.zeros("f32", 2 ** 24), gpu.zeros("f32", 2 ** 24)]; // 64 MiB each
gpu.elementwise("a = 1;", { a });
try {
  gpu.elementwise("b = 1;", { b });
} catch (error) {
  console.log(error.code); // prints: out-of-memory
}
