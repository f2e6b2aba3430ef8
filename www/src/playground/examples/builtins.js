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
print("top two =", await gpu.topK(a, 2).values.read());

// Two tones, at 40 and 100 cycles in 512 samples.
const sound = gpu.from(
  Array.from({ length: 512 }, (_, i) => {
    const turn = (2 * Math.PI * i) / 512;
    return Math.sin(40 * turn) + Math.sin(100 * turn) / 2;
  }),
);
const bins = await gpu.fft(sound, { shape: 512, real: true }).read();
plot(Array.from({ length: 257 }, (_, i) => Math.hypot(bins[2 * i], bins[2 * i + 1])));
