import * as tf from "@tensorflow/tfjs-core";
import "@tensorflow/tfjs-backend-webgpu";
import { floats, integers, positives, quarters } from "../data.js";

const x = (...shape) => tf.tensor(floats(shape), shape);
const positive = (...shape) => tf.tensor(positives(shape), shape);
const exact = (...shape) => tf.tensor(quarters(shape), shape);
const below = (limit, ...shape) => tf.tensor(integers(shape, limit), shape, "int32");
const image = () => x(1, 9, 9, 4);

export async function start() {
  if (!(await tf.setBackend("webgpu"))) throw new Error("tfjs's WebGPU backend did not start");
  // Otherwise small tensors never reach the GPU.
  tf.env().set("WEBGPU_CPU_FORWARD", false);
}

export async function run(operation) {
  const results = [tf.tidy(operation)].flat();
  await Promise.all(results.map((result) => result.data()));
  tf.dispose(results);
}

export const OPERATIONS = {
  "add, broadcast": () => tf.add(x(5, 1, 7), x(6, 1)),
  "multiply by a shared row": () => tf.mul(x(33, 7), x(7)),
  pow: () => tf.pow(positive(64), x(64)),
  atan2: () => tf.atan2(x(37), x(37)),
  "integer division": () => tf.floorDiv(below(1000, 37), tf.add(below(9, 37), tf.scalar(1, "int32"))),
  erf: () => tf.erf(x(70)),
  where: () => tf.where(tf.greater(x(70), x(70)), x(70), x(70)),
  "matmul, tiled vec4": () => tf.matMul(x(2, 68, 36), x(2, 36, 72)),
  "matmul, tiled and transposed": () => tf.matMul(x(3, 35, 67), x(3, 65, 35), true, true),
  "matmul, one row": () => tf.matMul(x(1, 300), x(300, 5)),
  "matmul, small output": () => tf.matMul(x(12, 40), x(40, 130)),
  "matmul, split k": () => tf.matMul(exact(24, 2048), exact(2048, 24)),
  "conv2d, fused": () =>
    tf.fused.conv2d({ x: image(), filter: x(3, 3, 4, 8), strides: 1, pad: "same", bias: x(8), activation: "relu6" }),
  "conv2d, transposed": () => tf.conv2dTranspose(x(1, 4, 4, 3), x(3, 3, 2, 3), [1, 8, 8, 2], 2, "same"),
  "conv2d, depthwise": () => tf.depthwiseConv2d(image(), x(3, 3, 4, 1), 1, "same"),
  conv3d: () => tf.conv3d(x(1, 4, 4, 4, 5), x(2, 2, 2, 5, 2), 1, "valid"),
  "max pool": () => tf.maxPool(image(), 3, 2, "same"),
  "average pool": () => tf.avgPool(image(), 2, 2, "valid"),
  sum: () => tf.sum(x(3, 700), 1),
  "max of columns": () => tf.max(x(40, 19), 0),
  argmax: () => tf.argMax(x(3, 300), 1),
  softmax: () => tf.softmax(x(5, 130)),
  "batch norm": () => tf.batchNorm(image(), x(4), positive(4), x(4), x(4)),
  "local response norm": () => tf.localResponseNormalization(x(1, 3, 3, 20), 2),
  topk: () => Object.values(tf.topk(x(2, 100), 7)),
  cumsum: () => tf.cumsum(x(3, 40), 1, true, true),
  scatter: () => tf.scatterND(below(9, 40, 1), exact(40, 3), [9, 3]),
  bincount: () => tf.bincount(below(16, 200), exact(200), 16),
  "segment sum": () => tf.unsortedSegmentSum(below(99, 50, 3), below(6, 50), 6),
  gather: () => tf.gather(x(9, 11), below(11, 20), 1),
  "gather nd": () => tf.gatherND(x(6, 6, 3), below(6, 10, 2)),
  transpose: () => tf.transpose(x(3, 4, 5, 6), [2, 0, 3, 1]),
  concat: () => tf.concat([x(4, 3), x(4, 5), x(4, 2)], 1),
  "mirror pad": () => tf.mirrorPad(x(5, 6), Array(2).fill([2, 1]), "reflect"),
  resize: () => tf.image.resizeBilinear(image(), [13, 14]),
  "one hot": () => tf.oneHot(below(7, 20), 7),
  "search sorted": () => tf.searchSorted(tf.linspace(-1, 1, 33), x(50)),
  fft: () => tf.spectral.fft(tf.complex(x(2, 12), x(2, 12))),
};
