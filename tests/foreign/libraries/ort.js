// Each operation is a model of one node. The JSPI build has the native WebGPU provider.
import { Float16Array } from "@petamoriken/float16";
import * as ort from "onnxruntime-web/jspi";
import { encodeModel } from "../../../bench/contenders/onnx-model.js";
import { floats, integers, positives, quarters } from "../data.js";

const OPSET = 18;
const CONTRIB = { domain: "com.microsoft" };

const x = (...shape) => new ort.Tensor("float32", floats(shape), shape);
const positive = (...shape) => new ort.Tensor("float32", positives(shape), shape);
const exact = (...shape) => new ort.Tensor("float32", quarters(shape), shape);
const half = (...shape) => new ort.Tensor("float16", new Uint16Array(new Float16Array(floats(shape)).buffer), shape);
const below = (limit, ...shape) => new ort.Tensor("int32", integers(shape, limit), shape);
const bytes = (limit, ...shape) => new ort.Tensor("uint8", Uint8Array.from(integers(shape, limit)), shape);
const flags = (...shape) => new ort.Tensor("bool", Uint8Array.from(integers(shape, 2)), shape);
const longs = (values, shape = [values.length]) => new ort.Tensor("int64", BigInt64Array.from(values, BigInt), shape);
const indices = (limit, ...shape) => longs(integers(shape, limit), shape);
const image = () => x(1, 4, 9, 9);
const node = (op, tensors, attributes, options) => ({ op, tensors, attributes, ...options });

/** The device exists only while a session does, so each is released only once the next has been made. */
let lastSession;

export function start() {
  ort.env.wasm.numThreads = 1;
  ort.env.logLevel = "error";
  ort.env.webgpu.powerPreference = "high-performance";
}

export async function run(operation) {
  const { tensors, outputCount = 1, ...rest } = operation();
  const inputs = tensors.map(({ type, dims }, i) => ({ name: `x${i}`, type, shape: dims }));
  const output = Array.from({ length: outputCount }, (_, i) => `y${i}`);
  const nodes = [{ ...rest, inputs: inputs.map(({ name }) => name), output }];
  const model = encodeModel({ nodes, inputs, outputs: output.map((name) => ({ name })), opset: OPSET });
  const session = await ort.InferenceSession.create(model, { executionProviders: ["webgpu"], logSeverityLevel: 3 });
  await lastSession?.release();
  lastSession = session;
  await session.run(Object.fromEntries(inputs.map(({ name }, i) => [name, tensors[i]])));
}

function fourBitMatMul(rows, attributes) {
  const tensors = [x(rows, 128), bytes(256, 32, 4, 16), positive(32 * 4)];
  return node("MatMulNBits", tensors, { K: 128, N: 32, bits: 4, block_size: 32, ...attributes }, CONTRIB);
}

export const F16_OPERATIONS = {
  "add, f16": () => node("Add", [half(5, 8), half(8)]),
  "matmul, f16": () => node("MatMul", [half(12, 16), half(16, 12)]),
  "softmax, f16": () => node("Softmax", [half(3, 20)]),
};

export const OPERATIONS = {
  "add, broadcast": () => node("Add", [x(5, 1, 7), x(6, 1)]),
  pow: () => node("Pow", [positive(70), x(70)]),
  erf: () => node("Erf", [x(70)]),
  less: () => node("Less", [below(9, 70), below(9, 70)]),
  where: () => node("Where", [flags(5, 7), x(5, 7), x(7)]),
  "matmul, small": () => node("MatMul", [x(5, 6), x(6, 7)]),
  "matmul, tiled": () => node("MatMul", [x(2, 36, 40), x(40, 44)]),
  gemm: () => node("Gemm", [x(19, 35), x(21, 35), x(21)], { transB: 1 }),
  "matmul, 4 bits and one row": () => fourBitMatMul(1),
  "matmul, 4 bits": () => fourBitMatMul(20),
  "matmul, 4 bits by 8 bits": () => fourBitMatMul(20, { accuracy_level: 4 }),
  conv: () => node("Conv", [image(), x(8, 4, 3, 3), x(8)], { pads: [1, 1, 1, 1] }),
  "conv, grouped": () => node("Conv", [image(), x(4, 1, 3, 3)], { group: 4 }),
  "conv, transposed": () => node("ConvTranspose", [x(1, 3, 4, 4), x(3, 2, 3, 3)], { strides: [2, 2] }),
  "max pool": () => node("MaxPool", [image()], { kernel_shape: [3, 3], strides: [2, 2] }),
  "global average pool": () => node("GlobalAveragePool", [x(1, 3, 16, 16)]),
  sum: () => node("ReduceSum", [x(3, 700), longs([1])]),
  "log sum exp": () => node("ReduceLogSumExp", [x(6, 5, 4), longs([1])]),
  argmax: () => node("ArgMax", [x(5, 60)], { axis: 1 }),
  softmax: () => node("Softmax", [x(5, 130)]),
  "layer norm": () => node("LayerNormalization", [x(6, 48), x(48), x(48)]),
  "layer norm, with a skip": () => node("SkipLayerNormalization", [x(1, 6, 48), x(1, 6, 48), x(48)], {}, CONTRIB),
  "instance norm": () => node("InstanceNormalization", [image(), x(4), x(4)]),
  attention: () => node("MultiHeadAttention", [x(1, 8, 32), x(1, 8, 32), x(1, 8, 32)], { num_heads: 2 }, CONTRIB),
  topk: () => node("TopK", [x(2, 100), longs([7])], {}, { outputCount: 2 }),
  cumsum: () => node("CumSum", [x(3, 40), new ort.Tensor("int32", [1], [])]),
  scatter: () => node("ScatterND", [exact(9, 3), indices(9, 40, 1), exact(40, 3)], { reduction: "add" }),
  gather: () => node("Gather", [x(9, 11), indices(11, 20)], { axis: 1 }),
  "gather elements": () => node("GatherElements", [x(9, 11), indices(9, 4, 11)]),
  "transpose, 2D": () => node("Transpose", [x(35, 19)]),
  concat: () => node("Concat", [x(4, 3), x(4, 5)], { axis: 1 }),
  pad: () => node("Pad", [x(5, 6), longs([2, 1, 1, 2])], { mode: "reflect" }),
  einsum: () => node("Einsum", [x(3, 4, 5), x(5, 6)], { equation: "bij,jk->bki" }),
  dequantize: () => node("DequantizeLinear", [bytes(256, 6, 8), positive(8), bytes(256, 8)]),
};
