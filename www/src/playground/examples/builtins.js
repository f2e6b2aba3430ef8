const a = gpu.from([1, 2, 3, 4, 5, 6]);
const b = gpu.from([1, 0, 0, 1, 1, 1]);
print("a × b =", await gpu.gemm(a, b, { m: 2, n: 2, k: 3 }).read());

const keys = gpu.from([5, 3, 9, 1, 7], "u32");
gpu.sort(keys);
print("sorted =", await keys.read());
print("running total =", await gpu.scan(keys).read());
print("largest =", await gpu.reduce(keys, "max").read());

gpu.elementwise("a = a * a + shift;", { a, shift: 0.5 });
print("a² + 0.5 =", await a.read());
