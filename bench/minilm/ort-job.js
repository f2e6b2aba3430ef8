// The same passes in onnxruntime-web's WebGPU provider.
import * as ort from "onnxruntime-web/jspi";
import { encodeModel } from "../contenders/onnx-model.js";
import { reusingReader, storageBuffer } from "../contenders/webgpu-device.js";
import { encoderGraph } from "./onnx-graph.js";
import { checkedPasses } from "./passes.js";
import { configOf, makeSentences, makeTensors } from "./weights.js";

ort.env.wasm.numThreads = 1;
ort.env.logLevel = "error";
ort.env.webgpu.powerPreference = "high-performance";

/** A worker serves one model, in many settings. */
let tensors;
/** The device and its compiled kernels last only while some session does, so each is released after the next is made. */
let lastSession;

/**
 * @param {import("./job.js").Work} work @param {{ style: string, isCaptured: boolean }} setting
 * @returns {Promise<import("../tasks/measure.js").CheckedJob>}
 */
export async function ortJob({ shape, expected }, { style, isCaptured }) {
  const config = configOf(shape);
  const graph = encoderGraph(config, (tensors ??= makeTensors(config)), shape, style);
  const session = await ort.InferenceSession.create(encodeModel(graph), {
    executionProviders: [{ name: "webgpu", validationMode: "wgpuOnly" }],
    externalData: graph.externals.map(({ name, data }) => ({ path: name, data: new Uint8Array(data.buffer) })),
    graphOptimizationLevel: "all",
    enableGraphCapture: isCaptured,
    preferredOutputLocation: isCaptured ? "gpu-buffer" : "cpu",
    // An operation that it lacks on the GPU must fail, and not be timed on the host.
    extra: { session: { disable_cpu_ep_fallback: "1" } },
    logSeverityLevel: 3,
  });
  await lastSession?.release();
  lastSession = session;

  const sentences = makeSentences(shape);
  const run = isCaptured ? capturedRun(session, graph, await ort.env.webgpu.device) : plainRun(session, graph);
  return checkedPasses(() => run(padded(sentences, shape.tokens)), expected);
}

/** @param {number[][]} sentences @param {number} tokens */
function padded(sentences, tokens) {
  const [ids, mask] = [new Int32Array(sentences.length * tokens), new Int32Array(sentences.length * tokens)];
  sentences.forEach((sentence, index) => {
    ids.set(sentence, index * tokens);
    mask.fill(1, index * tokens, index * tokens + sentence.length);
  });
  return { ids, mask };
}

function plainRun(session, { inputs, outputs: [output] }) {
  return async (arrays) => {
    const feeds = inputs.map(({ name, type, shape }) => [name, new ort.Tensor(type, arrays[name], shape)]);
    return (await session.run(Object.fromEntries(feeds)))[output.name].data;
  };
}

/** A captured graph takes its inputs from the same GPU buffers each time, and leaves its output in the same one. */
function capturedRun(session, { inputs, outputs: [output] }, device) {
  const bytesOf = ({ shape: [rows, columns] }) => 4 * rows * columns;
  const tensorFor = (input) =>
    ort.Tensor.fromGpuBuffer(storageBuffer(device, bytesOf(input)), { dataType: input.type, dims: input.shape });
  const feeds = Object.fromEntries(inputs.map((input) => [input.name, tensorFor(input)]));
  let read;
  return async (arrays) => {
    for (const { name } of inputs) device.queue.writeBuffer(feeds[name].gpuBuffer, 0, arrays[name]);
    const results = await session.run(feeds);
    read ??= reusingReader(device, results[output.name].gpuBuffer, bytesOf(output));
    return new Float32Array(await read());
  };
}
