const x = gpu.from([1, 2, 3, 4]);
const y = gpu.from([10, 20, 30, 40]);

// Arguments go by their WGSL names. Plain values become uniforms.
gpu.kernel(wgsl).launch({ a: 2, x, y }, { threads: y.length });
print("y =", await y.read());
