import { loadBuild, newRuntime } from "../tasks/runtime.js";
import { indicesUpTo, LOWEST_KEPT } from "../work/inputs.js";
import { addWgsl, COPY_WGSL } from "../work/kernels.js";
import { eagerJob } from "./job.js";

const BUILTINS = {
  gemm: "gemm",
  elementwise: "elementwise",
  sum: "reduce",
  scan: "scan",
  sort: "sort",
  sortPairs: "sort",
  argsort: "sort",
  topK: "topK",
  compact: "compact",
  histogram: "histogram",
  random: "random",
  transpose: "transpose",
  fft: "fft",
};

const BIAS_AND_GELU = `let x = c + bias[column];
c = 0.5 * x * (1.0 + tanh(0.7978845608 * (x + 0.044715 * x * x * x)));`;

/**
 * @param {{ mode?: "untuned" | "tuned" | "exhaustive", flush?: object, isBaseline?: boolean }} options
 * @returns {Promise<import("./job.js").Contender>}
 */
export async function open({ mode = "untuned", flush, isBaseline }) {
  const sluice = await loadBuild(isBaseline);
  const gpu = await newRuntime({ flush }, isBaseline);
  let forced;
  return (work) => {
    const builtin = BUILTINS[work.op];
    if (mode === "untuned") return variantsOf(gpu, work, { tune: false });
    if (!builtin) return [];
    if (mode === "tuned") return variantsOf(gpu, work, { tune: true });
    return sluice.builtinConfigs(gpu, builtin).map((config, index) => ({
      name: JSON.stringify(config),
      prepare(inputs) {
        // One built-in may use another, which must not still be forced by an earlier row.
        if (forced) sluice.forceConfig(gpu, forced, null);
        sluice.forceConfig(gpu, builtin, index);
        forced = builtin;
        return prepare(gpu, work, inputs);
      },
    }));
  };
}

/** A decoder repeats one step of short products for every token, so quantized weights are also tried in a graph. */
function variantsOf(gpu, work, { tune }) {
  const plain = { prepare: (inputs) => prepare(gpu, work, inputs, { tune }) };
  if (!work.quantized) return [plain];
  return [
    { name: "plain", ...plain },
    { name: "graph", hostOnly: true, prepare: (inputs) => prepare(gpu, work, inputs, { tune, isGraph: true }) },
  ];
}

async function prepare(gpu, work, hostInputs, { tune = false, isGraph = false } = {}) {
  // A pooled buffer could still hold the right answer from the previous configuration.
  gpu.trim();
  const inputs = hostInputs.map(({ data }) => gpu.from(data));
  if (work.op === "sortPairs") inputs.push(gpu.from(indicesUpTo(work.length)));
  if (work.leading) inputs.push(gpu.from([work.leading], "u32"), gpu.from(hostInputs[0].data));
  const step = work.leading ? leadingSortStep(gpu, work, inputs) : stepFor(gpu, work, inputs);
  const job = isGraph ? graphJob(gpu, inputs, step) : plainJob(gpu, work, inputs, step);
  return {
    ...job,
    tuning: tune ? await tuneStep(gpu, () => step(inputs[0])) : undefined,
    counters() {
      const { buffersCreated, bindGroupsCreated, pipelinesCompiled } = gpu.stats();
      return { buffersCreated, bindGroupsCreated, pipelinesCompiled };
    },
  };
}

const plainJob = (gpu, work, inputs, step) =>
  eagerJob(work, {
    inputs,
    step,
    release: (buffer) => buffer.dispose(),
    wait: () => gpu.sync(),
    download: (buffer) => buffer.read(),
  });

/** The whole chain is one graph, as ORT's is. Each step repeats on the same input. @returns {import("./job.js").Job} */
function graphJob(gpu, inputs, step) {
  let graph, capturedCount;
  function chain(count) {
    for (let done = 1; done < count; done++) step(inputs[0]).dispose();
    return step(inputs[0]);
  }
  return {
    async run(count) {
      // This happens in the warm-up that precedes every new count.
      if (count !== capturedCount) {
        graph?.dispose();
        [graph, capturedCount] = [gpu.capture(() => chain(count)), count];
      }
      graph.launch();
      await gpu.sync();
    },
    async clearOutputs() {
      graph.result.fill(0);
      await gpu.sync();
    },
    read: async () => ({ output: await graph.result.read() }),
    dispose() {
      for (const owned of [graph, ...inputs]) owned?.dispose();
    },
  };
}

async function tuneStep(gpu, body) {
  await gpu.sync();
  const start = performance.now();
  // Two rows may share a key, and each is to be measured on its own shape.
  const { tuned } = await gpu.rehearse(body, { tune: { force: true } });
  return { ms: performance.now() - start, reports: JSON.parse(JSON.stringify(tuned)) };
}

/** Only the keys that take part are copied back before each sort, as a copy of them all would hide its time. */
function leadingSortStep(gpu, { leading }, [unsorted, count, keys]) {
  const [source, target] = [unsorted, keys].map((buffer) => buffer.view(0, leading));
  return () => {
    target.copyFrom(source);
    gpu.sort(keys, { count });
    return keys.view(0, leading);
  };
}

/** @param {import("../work/inputs.js").Work} work */
function gemmOptions({ gemm, dtype, quantized, withGelu }, scalesOrBias) {
  const { m, n, k, batch } = gemm;
  return {
    ...gemm,
    dtype,
    ...(batch && { strideA: m * k, strideB: k * n, strideC: m * n }),
    ...(quantized && { quantized: { ...quantized, scales: scalesOrBias } }),
    ...(withGelu && { epilogue: BIAS_AND_GELU, args: { bias: { array: scalesOrBias } } }),
  };
}

/** @param {import("../work/inputs.js").Work} work */
function stepFor(gpu, work, [, b, third]) {
  const { op, length, segment, k, bins, shape, withNumber } = work;
  const into = (fill) => (x) => {
    const y = gpu.empty(x.dtype, length);
    fill(x, y);
    return y;
  };
  // A sort is in place, so each one first copies the unsorted data, by a kernel as three.js does. That is part of its time.
  const copyKernel = gpu.kernel(COPY_WGSL);
  const copyOf = into((x, y) => copyKernel.launch({ x: x.as("f32"), y: y.as("f32") }, { threads: length / 4 }));

  switch (op) {
    case "launch": {
      const kernel = gpu.kernel(addWgsl(withNumber));
      return into((x, y) => kernel.launch(withNumber ? { a: 1, x, y, b } : { x, y, b }, { threads: length }));
    }
    case "copy":
      return into((x, y) => copyKernel.launch({ x, y }, { threads: length / 4 }));
    case "elementwise":
      return into((x, y) => gpu.elementwise("y = x + b;", { x, y, b }));
    case "sum":
      return (x) => gpu.reduce(x, "sum", { segment });
    case "scan":
      return (x) => gpu.scan(x);
    case "sort":
      return (x) => {
        const keys = copyOf(x);
        gpu.sort(keys, segment && { segment });
        return keys;
      };
    case "sortPairs":
      return (x) => {
        const [keys, values] = [copyOf(x), copyOf(b)];
        gpu.sort(keys, { values });
        keys.dispose();
        return values;
      };
    case "argsort":
      return (x) => gpu.argsort(x);
    case "topK":
      return (x) => {
        const { values, indices } = gpu.topK(x, k, { segment });
        return [values, indices];
      };
    case "compact": {
      const keep = `x >= ${LOWEST_KEPT}u`;
      return (x) => {
        const { values, count } = gpu.compact(x, keep);
        return [values, count];
      };
    }
    case "histogram":
      return (x) => gpu.histogram(x, { bins, range: [0, 1] });
    case "random":
      return () => gpu.random(length, { seed: 1 });
    case "transpose":
      return (x) => gpu.transpose(x, { rows: shape[0], columns: shape[1] });
    case "fft":
      return (x) => gpu.fft(x, { shape });
    case "gemm": {
      const options = gemmOptions(work, third);
      return (x) => gpu.gemm(x, b, options);
    }
  }
}
