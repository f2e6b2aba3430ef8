// The last number depends on which GPU you have, and none complains.
// Press Check to see why.
const x = gpu.from([3, 3, 3, 9, 9, 9]);
const y = gpu.empty("f32", x.length);

gpu.kernel(wgsl).launch({ x, y }, { threads: x.length });
print("y =", await y.read());
