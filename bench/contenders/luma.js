// luma.gl compiles a graph once, over buffers made beforehand, and encodes it for each operation.
import { Buffer, luma } from "@luma.gl/core";
import { GPUCommandGraph, GPUCompaction, GPUFFT1D, GPUFFT2D, GPUHistogram } from "@luma.gl/gpgpu/gpu-core";
import { GPUReduction, GPUScan, GPUSort, GPUTranspose } from "@luma.gl/gpgpu/gpu-core";
import { GPU_FFT1D_MAX_LENGTH } from "@luma.gl/gpgpu/gpu-core";
import { webgpuAdapter } from "@luma.gl/webgpu";
import { indicesUpTo, LOWEST_KEPT } from "../work/inputs.js";
import { batchedRun } from "./job.js";
import { clear, readFresh } from "./webgpu-device.js";

/** Operations per submit. */
const BATCH_SIZES = [8, 128];

/** Its sort always carries values, and its sort of segments takes at most 256 keys in each. */
const isPlainSort = ({ dtype, segment, leading }) => dtype === "u32" && !segment && !leading;
const OFFERS = {
  sum: ({ segment, length }) => segment === length,
  scan: ({ dtype }) => dtype === "u32",
  sort: isPlainSort,
  sortPairs: isPlainSort,
  argsort: isPlainSort,
  compact: () => true,
  histogram: () => true,
  transpose: () => true,
  fft: ({ shape }) => shape.every((length) => length <= GPU_FFT1D_MAX_LENGTH),
};

/** Each gives a node, and its results. `view` uploads an array, and `like` makes an output with the size of `x`. */
const NODES = {
  sum({ x, view }) {
    const output = view(new Float32Array(1));
    return [new GPUReduction({ input: view(x), output, operation: "sum" }), output];
  },
  scan({ x, view, like }) {
    const output = like();
    return [new GPUScan({ input: view(x), output, mode: "inclusive" }), output];
  },
  sort: sortNode,
  sortPairs: sortNode,
  argsort: sortNode,
  compact({ x, view, like }) {
    const [output, count] = [like(), view(new Uint32Array(1))];
    const flags = view(x.map((value) => Number(value >= LOWEST_KEPT)));
    return [new GPUCompaction({ input: view(x), flags, output, count }), output, count];
  },
  histogram({ x, view }, { bins }) {
    const output = view(new Uint32Array(bins));
    return [new GPUHistogram({ input: view(x), output, domain: [0, 1] }), output];
  },
  transpose({ x, view, like }, { shape: [rows, columns] }) {
    const output = like();
    return [new GPUTranspose({ input: view(x), output, rows, columns }), output];
  },
  fft({ x, view, like }, { shape: [length] }) {
    const output = like();
    return [new GPUFFT1D({ input: view(x), output, length, batchCount: x.length / 2 / length }), output];
  },
};

function sortNode({ x, view, like }, { op }) {
  const [outputKeys, outputValues] = [like(), like()];
  const node = new GPUSort({ keys: view(x), values: view(indicesUpTo(x.length)), outputKeys, outputValues });
  return [node, op === "sort" ? outputKeys : outputValues];
}

/** @returns {Promise<import("./job.js").Contender>} */
export async function open() {
  const device = await luma.createDevice({
    type: "webgpu",
    adapters: [webgpuAdapter],
    featureLevel: "max",
    powerPreference: "high-performance",
    debug: false,
  });
  return (work) => {
    if (!OFFERS[work.op]?.(work)) return [];
    return BATCH_SIZES.map((batchSize, index) => ({
      name: `batches of ${batchSize}`,
      hostOnly: index > 0,
      prepare: ([x]) => prepare(device, work, x.data, batchSize),
    }));
  };
}

/** @returns {import("./job.js").Job} */
function prepare(device, work, x, batchSize) {
  const arrayTypes = new Map();
  function upload(data) {
    const buffer = device.createBuffer({ data, usage: Buffer.STORAGE | Buffer.COPY_SRC | Buffer.COPY_DST });
    arrayTypes.set(buffer, data.constructor);
    return buffer;
  }
  const build = work.op === "fft" && work.shape.length === 2 ? buildFft2d : buildGraph;
  const { encode, results, destroy } = build(device, work, x, upload);
  const download = async (buffer) =>
    new (arrayTypes.get(buffer))(await readFresh(device.handle, buffer.handle, buffer.byteLength));

  return {
    run: batchedRun(
      batchSize,
      () => device.handle.queue.onSubmittedWorkDone(),
      (count) => {
        const encoder = device.createCommandEncoder();
        for (let i = 0; i < count; i++) encode(encoder);
        device.submit(encoder.finish());
      },
    ),
    clearOutputs: () =>
      clear(
        device.handle,
        results.map(({ handle }) => handle),
      ),
    async read() {
      const [output, second] = await Promise.all(results.map(download));
      return { output, second };
    },
    dispose() {
      destroy();
      for (const buffer of arrayTypes.keys()) buffer.destroy();
    },
  };
}

function buildGraph(device, work, x, upload) {
  const graph = new GPUCommandGraph(device);
  const buffers = new Map();
  function view(data) {
    const buffer = upload(data);
    const { byteLength, usage } = buffer;
    const imported = graph.importBuffer({ id: `buffer-${buffers.size}`, byteLength, usage }, buffer);
    const scalar = data instanceof Uint32Array ? "uint32" : "float32";
    const [format, length] = work.op === "fft" ? ["float32x2", data.length / 2] : [scalar, data.length];
    const made = graph.createDataView(imported, { format, length });
    buffers.set(made, buffer);
    return made;
  }
  const [node, ...results] = NODES[work.op]({ x, view, like: () => view(new x.constructor(x.length)) }, work);
  node.addToGraph(graph);
  const compiled = graph.compile();
  return {
    encode: (encoder) => compiled.encode(encoder, { parameters: undefined }),
    results: results.map((result) => buffers.get(result)),
    destroy: () => compiled.destroy(),
  };
}

/** This one is not a node of a graph. */
function buildFft2d(device, { shape: [height, width] }, x, upload) {
  const fft = new GPUFFT2D(device, { width, height });
  const buffers = { inputBuffer: upload(x), outputBuffer: upload(new Float32Array(x.length)) };
  return {
    encode: (encoder) => fft.encode(encoder, buffers),
    results: [buffers.outputBuffer],
    destroy: () => fft.destroy(),
  };
}
