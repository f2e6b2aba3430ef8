import { defaultDevice, grad, init, jit, lax, nn, numpy as np, random, tree } from "@jax-js/jax";
import { floats, integers, positives, quarters } from "../data.js";

const x = (...shape) => np.array(floats(shape), { shape });
const positive = (...shape) => np.array(positives(shape), { shape });
const exact = (...shape) => np.array(quarters(shape), { shape });
const below = (limit, ...shape) => np.array(integers(shape, limit), { shape, dtype: np.int32 });
const heads = () => x(1, 6, 2, 8);
/** Compiling a function fuses its operations into fewer and longer shaders. */
const fused = (body, ...args) => jit(body)(...args);

export async function start() {
  if (!(await init("webgpu")).includes("webgpu")) throw new Error("jax-js's WebGPU backend did not start");
  defaultDevice("webgpu");
}

export const run = (operation) => Promise.all(tree.leaves(operation()).map((result) => result.data()));

/** Its diagonal outweighs the rest of each row, so it is positive definite and rounding errors do not grow. */
function wellConditioned(n) {
  const values = floats([n, n]);
  const at = (row, column) => values[row * n + column] + values[column * n + row] + (row === column ? 2 * n : 0);
  const symmetric = values.map((_, i) => at(Math.floor(i / n), i % n));
  return np.array(symmetric, { shape: [n, n] });
}

export const F16_OPERATIONS = {
  "matmul, f16": () => fused((a, b) => np.matmul(a.astype(np.float16), b.astype(np.float16)), x(8, 16), x(16, 8)),
};

export const OPERATIONS = {
  "add, broadcast": () => np.add(x(5, 1, 7), x(6, 1)),
  gelu: () => fused((a) => nn.gelu(a), x(70)),
  erf: () => lax.erf(x(70)),
  "log and power": () => fused((a, b) => np.power(np.log1p(a), b), positive(70), x(70)),
  trigonometry: () => fused((a, b) => np.add(np.sin(a), np.arctan(b)), x(70), x(70)),
  bits: () =>
    fused((a, b) => np.bitwiseXor(np.bitwiseAnd(a.ref, b), np.remainder(a, 7)), below(999, 70), below(20, 70)),
  where: () => fused((a, b) => np.where(np.less(a.ref, b.ref), a, np.floor(b)), x(70), x(70)),
  matmul: () => np.matmul(x(64, 64), x(64, 64)),
  "matmul, odd batch": () => np.matmul(x(2, 9, 13), x(2, 13, 7)),
  "matrix by vector": () => np.matvec(x(4, 1024), x(1024)),
  conv: () => lax.conv(x(1, 3, 8, 8), x(4, 3, 3, 3), [1, 1], "SAME"),
  "max pool": () => fused((a) => lax.reduceWindow(a, np.max, [2, 2], [2, 2]), x(3, 8, 8)),
  sum: () => np.sum(x(2, 4096), 1),
  argmax: () => fused((a) => np.argmax(a, 1), x(5, 60)),
  softmax: () => fused((a) => nn.softmax(a), x(5, 130)),
  "layer norm": () => fused((a) => nn.standardize(a), x(6, 48)),
  attention: () => fused((q, k, v) => nn.dotProductAttention(q, k, v, { isCausal: true }), heads(), heads(), heads()),
  sort: () => np.sort(x(3, 100)),
  "sort, past one workgroup": () => np.sort(below(1e6, 2500)),
  argsort: () => np.argsort(below(20, 2, 70)),
  topk: () => lax.topK(x(2, 50), 5),
  cumsum: () => np.cumsum(x(3, 70), 1),
  gather: () => np.take(x(9, 11), below(11, 20), 1),
  scatter: () => grad((a, at, weights) => np.take(a, at, 0).mul(weights).sum())(x(9, 3), below(9, 40), exact(40, 3)),
  "transpose and pad": () => fused((a) => np.pad(np.transpose(a, [2, 0, 1]), 1), x(3, 4, 5)),
  concat: () => np.concatenate([x(4, 3), x(4, 5)], 1),
  "random bits": () => random.bits(random.key(1), [70]),
  "random uniform": () => random.uniform(random.key(2), [90]),
  fft: () => np.fft.fft({ real: x(2, 64), imag: x(2, 64) }),
  cholesky: () => lax.linalg.cholesky(wellConditioned(10)),
  lu: () => lax.linalg.lu(wellConditioned(9)),
  "triangular solve": () => lax.linalg.triangularSolve(wellConditioned(8), x(8, 3), { leftSide: true }),
};
