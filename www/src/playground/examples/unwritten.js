// This looks right until the pool hands out a buffer that was used
// before. Press Check. The bug shows in the WGSL, but lies here.
const total = gpu.empty("f32", 3);

for (const sales of [
  [1, 2, 3],
  [10, 20, 30],
]) {
  const today = gpu.from(sales);
  gpu.kernel(wgsl).launch({ today, total }, { threads: 3 });
}
print("total =", await total.read());
