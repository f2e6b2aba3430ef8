import { blockUntilReady, defaultDevice, init, jit, lax, numpy as np, random } from "@jax-js/jax";
import { joinComplex, splitComplex } from "../work/complex.js";
import { isChained } from "../work/inputs.js";
import { countThatFits, eagerJob } from "./job.js";

const DTYPES = { f32: np.float32, f16: np.float16, u32: np.uint32 };

const STEPS = {
  launch: (x, b) => np.add(x, b),
  elementwise: (x, b) => np.add(x, b),
  sum: (x) => np.sum(x.ndim === 3 ? np.sum(x, 2) : x, 1),
  scan: (x) => np.cumsum(x),
  sort: (x) => np.sort(x),
  // It has no sort of pairs. The indices alone are less work than Sluice is given.
  sortPairs: (x) => np.argsort(x),
  gemm: (x, b, { gemm }) => np.matmul(x, gemm.transposeB ? np.transpose(b) : b),
  argsort: (x) => np.argsort(x),
  topK: (x, _, { k }) => lax.topK(x, k),
  random: (key, _, { length }) => random.uniform(key, [length]),
  transpose: (x) => np.transpose(x),
  fft(real, imag, { shape }) {
    const spectrum = (shape.length === 2 ? np.fft.fft2 : np.fft.fft)({ real, imag });
    return [spectrum.real, spectrum.imag];
  },
};

/** @returns {Promise<import("./job.js").Contender>} */
export async function open() {
  if (!(await init("webgpu")).includes("webgpu")) throw new Error("its WebGPU backend did not start");
  defaultDevice("webgpu");

  return (work) => {
    if (!STEPS[work.op] || !DTYPES[work.dtype ?? "f32"] || work.leading) return [];
    const operation = (x, b) => STEPS[work.op](x, b, work);
    // One operation is compiled at a time: a compiled chain of additions would fuse into a single launch.
    return [
      { name: "jit", prepare: (inputs) => prepare(work, inputs, jit(operation)) },
      { name: "eager", hostOnly: true, prepare: (inputs) => prepare(work, inputs, operation) },
    ];
  };
}

function upload({ op, dtype = "f32" }, hostInputs) {
  if (op === "random") return [random.key(1)];
  const parts = op === "fft" ? splitComplex(hostInputs[0]) : hostInputs;
  return parts.map(({ data, shape }) => np.array(data, { shape, dtype: DTYPES[dtype] }));
}

/** A transpose or a slice is only a view, which a wait leaves as it is. Only a read-back would make the array. */
function realized(x) {
  x._realizeSource();
  return x;
}

function prepare(work, hostInputs, operation) {
  const inputs = upload(work, hostInputs);
  const [, b] = inputs;
  // jax-js is lazy, and never computes an output that nothing waits for or depends on.
  const outputs = [];
  const job = eagerJob(work, {
    inputs,
    step(x) {
      const y = b ? operation(x.ref, b.ref) : operation(x.ref);
      if (!isChained(work)) outputs.push(...[y].flat().map((part) => realized(part).ref));
      return y;
    },
    async wait(last) {
      await blockUntilReady(isChained(work) ? last : outputs);
      for (const output of outputs.splice(0)) output.dispose();
    },
    release: (x) => x.dispose(),
    download: (x) => x.ref.data(),
  });
  async function readSpectrum() {
    const { output, second } = await job.read();
    return { output: joinComplex(output, second) };
  }
  return { ...job, read: work.op === "fft" ? readSpectrum : job.read, maxCount: countThatFits(work) };
}
