// onnxruntime-web waits for the GPU in every `run`, so a chain is one graph of that many nodes, with its inputs and
// outputs on the GPU. The JSPI build is its native WebGPU provider with the smallest wasm.
import * as ort from "onnxruntime-web/jspi";
import { arrayTypeOf, elementsOf, isChained, outputShape } from "../work/inputs.js";
import { countThatFits, needsLastInput, notRun } from "./job.js";
import { encodeModel } from "./onnx-model.js";
import { clear, readFresh, storageBuffer, uploaded } from "./webgpu-device.js";

/** Larger graphs take seconds to load, and run no faster a node. */
const MAX_NODES = 1024;
/** Its CumSum is quadratic. Past this, one dispatch would hold the GPU for minutes, and nothing can cancel it. */
const MAX_SCAN_LENGTH = 2 ** 20;
/** Its DFT is quadratic too, for a signal that does not fit into workgroup memory. */
const MAX_FFT_LENGTH = 2 ** 14;
/** The first that has DFT. */
const DFT_OPSET = 17;
const TYPES = { f32: "float32", f16: "float16" };
/** At level 4, MatMulNBits may round its activations to 8 bits. */
const ACCURACY_LEVELS = [0, 4];

const binary = (op) => (x, output) => [{ op, inputs: [x, "b"], output }];
const sumOver = (axis, x, output) => ({
  op: "ReduceSum",
  inputs: [x],
  output,
  attributes: { axes: [axis], keepdims: 0 },
});

const topK = (largest) => (x, output) => [
  { op: "TopK", inputs: [x, "k"], output: [output, indicesOf(output)], attributes: { largest } },
];
const indicesOf = (output) => `${output}_indices`;
const dft = (axis, x, output) => ({ op: "DFT", inputs: [x], output, attributes: { axis } });

function product(x, output, _, { gemm: { n, k, transposeB }, quantized }, accuracyLevel) {
  if (quantized) {
    const { bits, blockSize } = quantized;
    const attributes = { K: k, N: n, bits, block_size: blockSize, accuracy_level: accuracyLevel };
    return [{ op: "MatMulNBits", domain: "com.microsoft", inputs: [x, "b", "scales"], output, attributes }];
  }
  return transposeB
    ? [{ op: "Gemm", inputs: [x, "b"], output, attributes: { transB: 1 } }]
    : binary("MatMul")(x, output);
}

/** Its RandomUniform and Compress run on the host. */
const NODES = {
  launch: binary("Add"),
  elementwise: binary("Add"),
  gemm: product,
  scan: (x, output) => [{ op: "CumSum", inputs: [x, "axis"], output }],
  sum: (x, output, rank) =>
    rank === 3 ? [sumOver(2, x, `${output}_part`), sumOver(1, `${output}_part`, output)] : [sumOver(1, x, output)],
  // ONNX sorts by a TopK of all the elements.
  sort: topK(0),
  argsort: topK(0),
  topK: topK(1),
  transpose: (x, output) => [{ op: "Transpose", inputs: [x], output }],
  fft: (x, output, rank) =>
    rank === 4 ? [dft(2, x, `${output}_part`), dft(1, `${output}_part`, output)] : [dft(1, x, output)],
};

/** The constants that an operation's nodes name. */
function constantsOf({ op, k, segment, length }) {
  if (op === "scan") return { axis: 0 };
  return ["sort", "argsort", "topK"].includes(op) ? { k: [k ?? segment ?? length] } : {};
}

/** Quantized weights are part of the model, as in an app, so that it may rearrange them while it loads. */
function weightsOf({ quantized }, [, b, scales]) {
  if (!quantized) return [];
  return [
    { name: "b", type: "uint8", ...b },
    { name: "scales", type: "float32", ...scales },
  ];
}

/** The graph's outputs for the operation whose nodes were given this name. */
function outputsOf(work, name) {
  const shape = outputShape(work);
  const elements = elementsOf(shape);
  const values = {
    name,
    type: TYPES[work.dtype ?? "f32"],
    shape,
    bytes: elements * arrayTypeOf(work).BYTES_PER_ELEMENT,
  };
  const indices = { name: indicesOf(name), type: "int64", shape, bytes: elements * 8 };
  return { argsort: [indices], topK: [values, indices] }[work.op] ?? [values];
}

/** @returns {Promise<import("./job.js").Contender>} */
export async function open() {
  ort.env.wasm.numThreads = 1;
  ort.env.logLevel = "error";
  ort.env.webgpu.powerPreference = "high-performance";
  // The device exists only while a session does, so this one is never released.
  const value = (name) => ({ name, type: "float32", shape: [4] });
  await createSession({ nodes: NODES.launch("x", "y"), inputs: [value("x"), value("b")], outputs: [value("y")] });
  const device = await ort.env.webgpu.device;

  return (work) => {
    if (!NODES[work.op] || !TYPES[work.dtype ?? "f32"]) return [];
    if (work.op === "scan" && work.length > MAX_SCAN_LENGTH) return notRun("its CumSum takes quadratic time");
    if (work.op === "fft" && work.shape.at(-1) > MAX_FFT_LENGTH) return notRun("its DFT takes quadratic time");
    return [false, true].flatMap((capture) =>
      (work.quantized ? ACCURACY_LEVELS : [0]).map((accuracyLevel) => ({
        name: `${capture ? "graph capture" : "plain"}${work.quantized ? `, accuracy level ${accuracyLevel}` : ""}`,
        hostOnly: capture,
        prepare: (inputs) => prepare(device, work, inputs, { capture, accuracyLevel }),
      })),
    );
  };
}

const createSession = (graph, enableGraphCapture = false) =>
  ort.InferenceSession.create(encodeModel(graph), {
    executionProviders: [{ name: "webgpu", validationMode: "wgpuOnly" }],
    preferredOutputLocation: "gpu-buffer",
    // The optimiser would merge repeats of one operation into one.
    graphOptimizationLevel: "disabled",
    enableGraphCapture,
    externalData: graph.externals?.map(({ name, data }) => ({
      path: name,
      data: new Uint8Array(data.buffer, data.byteOffset, data.byteLength),
    })),
    // An operation that it lacks on the GPU must fail, and not be timed on the host.
    extra: { session: { disable_cpu_ep_fallback: "1" } },
    logSeverityLevel: 3,
  });

/** @returns {import("./job.js").Job} */
function prepare(device, work, hostInputs, { capture, accuracyLevel }) {
  const type = TYPES[work.dtype ?? "f32"];
  const externals = weightsOf(work, hostInputs);
  const inputs = hostInputs.slice(0, hostInputs.length - externals.length).map(({ data, shape }, i) => ({
    name: "xb"[i],
    type,
    shape,
    buffer: uploaded(device, data),
  }));
  const tensorOn = (buffer, { type, shape }) => ort.Tensor.fromGpuBuffer(buffer, { dataType: type, dims: shape });
  const feeds = Object.fromEntries(inputs.map((input) => [input.name, tensorOn(input.buffer, input)]));
  let loaded;

  async function load(count) {
    await unload();
    const names = Array.from({ length: count }, (_, i) => `y${i}`);
    const source = (i) => (isChained(work) && i > 0 ? names[i - 1] : "x");
    const nodes = names.flatMap((name, i) =>
      NODES[work.op](source(i), name, inputs[0].shape.length, work, accuracyLevel),
    );
    const kept = isChained(work) ? names.slice(needsLastInput(work) ? -2 : -1) : names;
    const outputs = kept.flatMap((name) => outputsOf(work, name));
    const opset = work.op === "fft" ? DFT_OPSET : undefined;
    const session = await createSession(
      { nodes, inputs, outputs, scalars: constantsOf(work), externals, opset },
      capture,
    );
    // A captured graph owns its outputs: given ours, its second run throws.
    const ours = capture ? [] : outputs.map(({ bytes }) => storageBuffer(device, bytes));
    const fetches = capture
      ? outputs.map(({ name }) => name)
      : Object.fromEntries(outputs.map((output, i) => [output.name, tensorOn(ours[i], output)]));
    loaded = { count, session, kept, outputs, ours, fetches };
  }

  async function unload() {
    await loaded?.session.release();
    for (const buffer of loaded?.ours ?? []) buffer.destroy();
    loaded = undefined;
  }

  const bufferOf = ({ name }) => loaded.results[name].gpuBuffer;

  async function download(output) {
    const bytes = await readFresh(device, bufferOf(output), output.bytes);
    if (output.type === "int64") return new Uint32Array(bytes).filter((_, word) => word % 2 === 0);
    return new (arrayTypeOf(work))(bytes);
  }

  const downloadAll = (name) => Promise.all(outputsOf(work, name).map(download));
  return {
    maxCount: isChained(work) ? MAX_NODES : Math.min(MAX_NODES, countThatFits(work)),
    async run(count) {
      // This happens in the warm-up that precedes every new count.
      if (loaded?.count !== count) await load(count);
      loaded.results = await loaded.session.run(feeds, loaded.fetches);
      await device.queue.onSubmittedWorkDone();
    },
    clearOutputs: () => clear(device, loaded.outputs.map(bufferOf)),
    async read() {
      const [output, second] = await downloadAll(loaded.kept.at(-1));
      const hasLastInput = needsLastInput(work) && loaded.kept.length > 1;
      const [lastInput] = hasLastInput ? await downloadAll(loaded.kept.at(-2)) : [];
      return { output, second, lastInput, hasRoundedInput: accuracyLevel === 4 };
    },
    async dispose() {
      await unload();
      for (const { buffer } of inputs) buffer.destroy();
    },
  };
}
