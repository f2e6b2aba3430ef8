const size = gpu.device ? [800, 600] : [320, 240]; // The CPU backend gets less to do.
const view = { size, c: [-0.79, 0.15] }; // Try [0.285, 0.01].
const pixels = gpu.empty("u32", size[0] * size[1]);

gpu.kernel(wgsl).launch({ view, pixels }, { threads: size });
image(await pixels.read(), ...size);
