// A GPU skips the two comments that begin with @. Press Check to bring
// them to life, and then try a negative number.
const x = gpu.from([2, 9]);

gpu.kernel(wgsl).launch({ x }, { threads: 2 });
print("roots =", await x.read());
