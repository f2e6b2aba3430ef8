// PlayCanvas has a radix sort of u32 keys, which always carries values or indices and leaves its input as it is.
import * as pc from "playcanvas";
import { indicesUpTo, outputShape } from "../work/inputs.js";
import { batchedRun } from "./job.js";

const KEY_BITS = 32;
/** Sorts per submit. */
const BATCH_SIZES = [1, 16];
const USAGE = pc.BUFFERUSAGE_COPY_SRC | pc.BUFFERUSAGE_COPY_DST;

/** A sort of a count on the GPU needs its dispatch sizes written by a kernel, for which the engine has a function. */
const DISPATCH_SIZES_WGSL = `
  #include "sortIndirectArgsCS"
  var<storage, read> count: array<u32>;
  var<storage, read> slotInfo: array<vec4u>;
  var<storage, read_write> indirectDispatchArgs: array<u32>;
  uniform firstSlot: u32;
  @compute @workgroup_size(1) fn main() {
    writeSortIndirectArgs(uniform.firstSlot, count[0], slotInfo[0]);
  }`;

/** @returns {Promise<import("./job.js").Contender>} */
export async function open() {
  const canvas = new OffscreenCanvas(1, 1);
  const device = await pc.createGraphicsDevice(canvas, {
    deviceTypes: ["webgpu"],
    powerPreference: "high-performance",
  });
  if (!device.isWebGPU) throw new Error("its WebGPU backend did not start");
  // An app registers the chunks that shaders include.
  new pc.AppBase(canvas).init(Object.assign(new pc.AppOptions(), { graphicsDevice: device }));

  return (work) => {
    if (!["sort", "sortPairs", "argsort"].includes(work.op) || work.dtype !== "u32" || work.segment) return [];
    // It chooses OneSweep where that cannot hang, and its portable sort may still be faster.
    const kinds = { "its choice": pc.RADIX_SORT_AUTO, portable: pc.RADIX_SORT_PORTABLE };
    return Object.entries(kinds).flatMap(([name, kind]) =>
      BATCH_SIZES.map((batchSize) => ({
        name: `${name}, batches of ${batchSize}`,
        prepare: ([keys]) => prepare(device, work, keys.data, { kind, batchSize }),
      })),
    );
  };
}

/** @returns {import("./job.js").Job} */
function prepare(device, work, hostKeys, { kind, batchSize }) {
  const owned = [];
  const own = (resource) => (owned.push(resource), resource);
  function upload(data) {
    const buffer = own(new pc.StorageBuffer(device, data.byteLength, USAGE));
    buffer.write(0, data);
    return buffer;
  }

  const sorter = own(new pc.ComputeRadixSort(device, { kind, indirect: Boolean(work.leading) }));
  const keys = upload(hostKeys);
  const values = work.op === "sortPairs" ? upload(indicesUpTo(work.length)) : undefined;
  const skipsLastKeys = work.op === "argsort";
  const sort = work.leading
    ? leadingSort(device, work, { sorter, keys, upload, own })
    : () => sorter.sort(keys, work.length, KEY_BITS, values, skipsLastKeys);
  const result = () => (work.op === "sort" ? sorter.sortedKeys : sorter.sortedIndices);
  const wait = () => device.wgpu.queue.onSubmittedWorkDone();

  return {
    run: batchedRun(batchSize, wait, (count) => {
      for (let i = 0; i < count; i++) sort();
      // Ending a frame submits. Starting one would only add the canvas's cost.
      device.frameEnd();
    }),
    clearOutputs() {
      result().clear();
      device.submit();
      return wait();
    },
    async read() {
      const output = new Uint32Array(outputShape(work)[0]);
      return { output: await result().read(0, output.byteLength, output, true) };
    },
    dispose() {
      for (const resource of owned) resource.destroy();
      device.submit();
    },
  };
}

function leadingSort(device, { length, leading }, { sorter, keys, upload, own }) {
  const count = upload(Uint32Array.of(leading));
  const slotInfo = sorter.prepareIndirect();
  const shader = new pc.Shader(device, {
    shaderLanguage: pc.SHADERLANGUAGE_WGSL,
    cshader: DISPATCH_SIZES_WGSL,
    cincludes: pc.ShaderChunks.get(device, pc.SHADERLANGUAGE_WGSL),
  });
  // Nothing else dispatches indirectly on this device, so every sort can use the same slots.
  const firstSlot = device.getIndirectDispatchSlot(slotInfo[0]);
  const writeSizes = own(new pc.Compute(device, shader));
  writeSizes.setParameter("count", count);
  writeSizes.setParameter("slotInfo", upload(slotInfo));
  writeSizes.setParameter("firstSlot", firstSlot);
  writeSizes.setParameter("indirectDispatchArgs", device.indirectDispatchBuffer);
  writeSizes.setupDispatch(1);
  return () => {
    device.computeDispatch([writeSizes]);
    sorter.sortIndirect(keys, length, KEY_BITS, firstSlot, count);
  };
}
