// This kernel has a bug that a GPU may hide today, and show tomorrow.
// Press Check, and mend what it finds with one more line.
const x = gpu.from(new Uint32Array(1024).fill(1));
const sums = gpu.empty("u32", 4);

gpu.kernel(wgsl).launch({ x, sums }, { workgroups: 4 });
print("Each should be 256:", await sums.read());
