import { createRuntime } from "sluice-gpu";

const gpu = await createRuntime();
const [x, y] = [gpu.from([-1, -2, 3]), gpu.zeros("f32", 3)];
gpu.elementwise("y = a * x + y;", { a: 2, x, y });
gpu.elementwise("if (i % n == 0u) { return; } y = max(y, 0.0);", { n: { u32: 3 }, y }, { label: "relu" });
console.log(await y.read()); // prints: -2, 0, 6
gpu.dispose();
