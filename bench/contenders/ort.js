// onnxruntime-web waits for the GPU in every `run`, so a chain is one graph of that many nodes, with its inputs and
// outputs on the GPU. The JSPI build is its native WebGPU provider with the smallest wasm.
import * as ort from "onnxruntime-web/jspi";
import { elementsOf, isChained, outputShape } from "../work/inputs.js";
import { countThatFits, needsLastInput } from "./job.js";
import { encodeModel } from "./onnx-model.js";
import { clear, readFresh, storageBuffer, uploaded } from "./webgpu-device.js";

/** Larger graphs take seconds to load, and run no faster a node. */
const MAX_NODES = 1024;
/** Its CumSum is quadratic. Past this, one dispatch would hold the GPU for minutes, and nothing can cancel it. */
const MAX_SCAN_LENGTH = 2 ** 20;

const binary = (op) => (x, output) => [{ op, inputs: [x, "b"], output }];
const sumOver = (axis, x, output) => ({
  op: "ReduceSum",
  inputs: [x],
  output,
  attributes: { axes: [axis], keepdims: 0 },
});

const NODES = {
  launch: binary("Add"),
  elementwise: binary("Add"),
  gemm: binary("MatMul"),
  scan: (x, output) => [{ op: "CumSum", inputs: [x, "axis"], output }],
  sum: (x, output, rank) =>
    rank === 3 ? [sumOver(2, x, `${output}_part`), sumOver(1, `${output}_part`, output)] : [sumOver(1, x, output)],
};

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
    if (!NODES[work.op] || (work.op === "scan" && work.length > MAX_SCAN_LENGTH)) return [];
    return [false, true].map((capture) => ({
      name: capture ? "graph capture" : "plain",
      hostOnly: capture,
      prepare: (inputs) => prepare(device, work, inputs, capture),
    }));
  };
}

const createSession = (graph, enableGraphCapture = false) =>
  ort.InferenceSession.create(encodeModel(graph), {
    executionProviders: [{ name: "webgpu", validationMode: "wgpuOnly" }],
    preferredOutputLocation: "gpu-buffer",
    // The optimiser would merge repeats of one operation into one.
    graphOptimizationLevel: "disabled",
    enableGraphCapture,
    logSeverityLevel: 3,
  });

/** @returns {import("./job.js").Job} */
function prepare(device, work, hostInputs, capture) {
  const type = work.dtype === "f16" ? "float16" : "float32";
  const ArrayType = hostInputs[0].data.constructor;
  const shape = outputShape(work);
  const bytes = elementsOf(shape) * ArrayType.BYTES_PER_ELEMENT;
  const inputs = hostInputs.map(({ data, shape }, i) => ({
    name: "xb"[i],
    type,
    shape,
    buffer: uploaded(device, data),
  }));
  const tensorOn = (buffer, dims) => ort.Tensor.fromGpuBuffer(buffer, { dataType: type, dims });
  const feeds = Object.fromEntries(inputs.map(({ name, shape, buffer }) => [name, tensorOn(buffer, shape)]));
  let loaded;

  async function load(count) {
    await unload();
    const names = Array.from({ length: count }, (_, i) => `y${i}`);
    const source = (i) => (isChained(work) && i > 0 ? names[i - 1] : "x");
    const nodes = names.flatMap((name, i) => NODES[work.op](source(i), name, inputs[0].shape.length));
    const kept = isChained(work) ? names.slice(needsLastInput(work) ? -2 : -1) : names;
    const outputs = kept.map((name) => ({ name, type, shape }));
    const scalars = work.op === "scan" ? { axis: 0 } : {};
    const session = await createSession({ nodes, inputs, outputs, scalars }, capture);
    // A captured graph owns its outputs: given ours, its second run throws.
    const ours = capture ? [] : kept.map(() => storageBuffer(device, bytes));
    const fetches = capture ? kept : Object.fromEntries(kept.map((name, i) => [name, tensorOn(ours[i], shape)]));
    loaded = { count, session, kept, ours, fetches };
  }

  async function unload() {
    await loaded?.session.release();
    for (const buffer of loaded?.ours ?? []) buffer.destroy();
    loaded = undefined;
  }

  const outputBuffers = () => loaded.kept.map((name) => loaded.results[name].gpuBuffer);
  const download = async (buffer) => buffer && new ArrayType(await readFresh(device, buffer, bytes));
  return {
    maxCount: isChained(work) ? MAX_NODES : Math.min(MAX_NODES, countThatFits(work)),
    async run(count) {
      // This happens in the warm-up that precedes every new count.
      if (loaded?.count !== count) await load(count);
      loaded.results = await loaded.session.run(feeds, loaded.fetches);
      await device.queue.onSubmittedWorkDone();
    },
    clearOutputs: () => clear(device, outputBuffers()),
    read: async () => ({
      output: await download(outputBuffers().at(-1)),
      lastInput: needsLastInput(work) ? await download(outputBuffers().at(-2)) : undefined,
    }),
    async dispose() {
      await unload();
      for (const { buffer } of inputs) buffer.destroy();
    },
  };
}
