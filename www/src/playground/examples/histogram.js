const bins = gpu.zeros("u32", 16 * 6 + 1);
gpu.kernel(wgsl).launch({ bins }, { threads: 2 ** 18 });

plot(await bins.read());
print("Throws:", await gpu.reduce(bins, "sum").read());
print("Commonest sum:", await gpu.reduce(bins, "argmax").read());
