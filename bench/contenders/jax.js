import { blockUntilReady, defaultDevice, init, jit, numpy as np } from "@jax-js/jax";
import { isChained } from "../work/inputs.js";
import { countThatFits, eagerJob } from "./job.js";

const STEPS = {
  launch: (x, b) => np.add(x, b),
  elementwise: (x, b) => np.add(x, b),
  sum: (x) => np.sum(x.ndim === 3 ? np.sum(x, 2) : x, 1),
  scan: (x) => np.cumsum(x),
  sort: (x) => np.sort(x),
  // It has no sort of pairs. The indices alone are less work than Sluice is given.
  sortPairs: (x) => np.argsort(x),
  gemm: (x, b) => np.matmul(x, b),
};

/** @returns {Promise<import("./job.js").Contender>} */
export async function open() {
  if (!(await init("webgpu")).includes("webgpu")) throw new Error("its WebGPU backend did not start");
  defaultDevice("webgpu");

  return (work) => {
    const operation = STEPS[work.op];
    if (!operation) return [];
    // One operation is compiled at a time: a compiled chain of additions would fuse into a single launch.
    return [
      { name: "jit", prepare: (inputs) => prepare(work, inputs, jit(operation)) },
      { name: "eager", hostOnly: true, prepare: (inputs) => prepare(work, inputs, operation) },
    ];
  };
}

function prepare(work, hostInputs, operation) {
  const dtype = work.dtype === "f16" ? np.float16 : np.float32;
  const inputs = hostInputs.map(({ data, shape }) => np.array(data, { shape, dtype }));
  const [, b] = inputs;
  // jax-js is lazy, and never computes an output that nothing waits for or depends on.
  const outputs = [];
  const job = eagerJob(work, {
    inputs,
    step(x) {
      const y = b ? operation(x.ref, b.ref) : operation(x.ref);
      if (!isChained(work)) outputs.push(y.ref);
      return y;
    },
    async wait(last) {
      await blockUntilReady(isChained(work) ? last : outputs);
      for (const output of outputs.splice(0)) output.dispose();
    },
    release: (x) => x.dispose(),
    download: (x) => x.ref.data(),
  });
  return { ...job, maxCount: countThatFits(work) };
}
