const [SIZE, steps] = gpu.properties.isSoftware ? [96, 800] : [384, 5000];
const kernel = (entryPoint) => gpu.kernel(wgsl, { entryPoint, constants: { SIZE } });
const rates = { feed: 0.037, kill: 0.06 };

const start = new Float32Array(SIZE * SIZE * 2);
for (let i = 0; i < start.length; i += 2) {
  start.set([1, Math.random() < 0.04 ? 1 : 0], i);
}
let [now, next] = [gpu.from(start), gpu.empty("f32", start.length)];
for (let step = 0; step < steps; step++) {
  kernel("react").launch({ rates, now, next }, { threads: [SIZE, SIZE] });
  [now, next] = [next, now];
}

const pixels = gpu.empty("u32", SIZE * SIZE);
kernel("paint").launch({ now, pixels }, { threads: pixels.length });
image(await pixels.read(), SIZE, SIZE);
