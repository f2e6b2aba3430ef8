// The kernel wants f32. Plain WebGPU would read these bits as floats,
// and say nothing. Change "i32" to "f32" to mend it.
const x = gpu.from([1, 2, 3, 4], "i32");
const y = gpu.zeros("f32", 4);

gpu.kernel(wgsl).launch({ a: 2, x, y }, { threads: 4 });
print("y =", await y.read());
