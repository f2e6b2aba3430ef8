const isFast = gpu.device && !gpu.properties.isSoftware;
const [SIZE, steps] = isFast ? [384, 5000] : [64, 700];
const react = gpu.module(wgsl).kernel("react", { constants: { SIZE } });
const paint = gpu.module(wgsl).kernel("paint");
const rates = { feed: 0.037, kill: 0.06 };

const start = new Float32Array(SIZE * SIZE * 2);
for (let i = 0; i < SIZE * SIZE; i++) {
  const [x, y] = [i % SIZE, i / SIZE];
  const isSeed = Math.sin(x / 5 + y / 13) * Math.sin((y / 9) ** 1.2) > 0.7;
  start.set(isSeed ? [0.5, 0.25] : [1, 0], i * 2);
}
let [now, next] = [gpu.from(start), gpu.empty("f32", start.length)];
for (let step = 0; step < steps; step++) {
  react.launch({ rates, now, next }, { threads: [SIZE, SIZE] });
  [now, next] = [next, now];
}

const pixels = gpu.empty("u32", SIZE * SIZE);
paint.launch({ now, pixels }, { threads: pixels.length });
image(await pixels.read(), SIZE, SIZE);
