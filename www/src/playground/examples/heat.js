const spread = gpu.kernel(wgsl);
let now = gpu.zeros("f32", 512);
now.view(100, 60).fill(100);
now.view(300, 24).fill(160);

// A new buffer for every step is cheap: the pool reuses them.
for (let step = 0; step < 1000; step++) {
  const next = gpu.empty("f32", now.length);
  spread.launch({ now, next }, { threads: now.length });
  now.dispose();
  now = next;
}
print("GPU buffers in the pool:", gpu.poolBuffers().length);
plot(await now.read());
