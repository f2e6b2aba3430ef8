import { createRuntime } from "sluice-gpu";

const gpu = await createRuntime();
const old = gpu.from([1, 2, 3]);
gpu.device.destroy();
console.log((await gpu.lost).reason); // prints: destroyed

await gpu.recover();
console.log(await old.read().catch((error) => error.code)); // prints: device-lost
console.log(await gpu.from([1, 2, 3]).read()); // prints: 1, 2, 3
gpu.dispose();
