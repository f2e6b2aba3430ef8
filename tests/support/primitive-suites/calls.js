// A call of each built-in but `gemm` and `fft`, and of each option that takes a path of its own. Each gives a buffer
// that depends on `count` or on `x`, an f32 buffer whose length is a multiple of 100.

const copyOf = (gpu, x, change) => {
  const copy = gpu.empty(x.dtype, x.length);
  copy.copyFrom(x);
  change(copy);
  return copy;
};

export const CALLS = {
  "elementwise with a count": (gpu, x, count, label) =>
    copyOf(gpu, x, (y) => gpu.elementwise("y += all[0];", { y, all: { array: x } }, { count, label })),
  "reduce with a map": (gpu, x, count, label) => gpu.reduce(x, "sum", { map: "x * x", count, label }),
  "reduce with inner": (gpu, x, _, label) => gpu.reduce(x, "argmax", { inner: 10, label }),
  "scan with segments": (gpu, x, _, label) => gpu.scan(x, { op: "max", segment: 100, label }),
  "sort with a count": (gpu, x, count, label) => copyOf(gpu, x, (keys) => gpu.sort(keys, { count, label })),
  argsort: (gpu, x, _, label) => gpu.argsort(x, { label }),
  "topK by selection": (gpu, x, _, label) => gpu.topK(x, 5, { label }).indices,
  "topK by a sort": (gpu, x, _, label) => gpu.topK(x, 3, { segment: 10, label }).values,
  compact: (gpu, x, count, label) => gpu.compact(x, "x > 0", { count, label }).count,
  histogram: (gpu, x, count, label) => gpu.histogram(x, { bins: 9, range: [-4, 4], weights: x, count, label }),
  random: (gpu, x, _, label) => gpu.random(x.length, { seed: 1, label }),
  transpose: (gpu, x, _, label) => gpu.transpose(x, { rows: 50, columns: x.length / 50, label }),
};

export const resultOfCall = (gpu, call, data, count) =>
  gpu.scope(() => call(gpu, gpu.from(data), gpu.from([count], "u32")).read());
