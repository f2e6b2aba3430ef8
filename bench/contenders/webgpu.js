// Hand-written WebGPU at its cheapest: two outputs used in turn, bind groups made once, many dispatches a submit.
import { isChained } from "../work/inputs.js";
import { addWgsl, COPY_WGSL, WORKGROUP_SIZE } from "../work/kernels.js";
import { needsLastInput } from "./job.js";
import { clear, readFresh, requestDevice, storageBuffer, uploaded } from "./webgpu-device.js";
import { gemmWgsl, tilesFor } from "./webgpu-gemm.js";

const BATCH_SIZES = [256, 64, 1024];

/** @returns {Promise<import("./job.js").Contender>} */
export async function open() {
  const device = await requestDevice();
  return (work) => {
    const job = (kernel) => (inputs) => prepare(device, work, inputs, kernel);
    if (work.op === "launch" || work.op === "copy") {
      const [code, threads] = work.op === "copy" ? [COPY_WGSL, work.length / 4] : [addWgsl(), work.length];
      const grid = [Math.ceil(threads / WORKGROUP_SIZE)];
      return BATCH_SIZES.map((batchSize, index) => ({
        name: `batches of ${batchSize}`,
        hostOnly: index > 0,
        prepare: job({ code, grid, batchSize }),
      }));
    }
    if (work.op !== "gemm" || !isChained(work) || work.dtype || work.gemm.batch || work.gemm.transposeB) return [];
    return tilesFor(work.gemm).map((tile) => ({
      name: `${tile.rows}×${tile.columns} tile`,
      prepare: job({
        code: gemmWgsl(work.gemm, tile),
        grid: [work.gemm.n / tile.columns, work.gemm.m / tile.rows],
        batchSize: BATCH_SIZES[0],
      }),
    }));
  };
}

/** @param {GPUDevice} device @returns {Promise<import("./job.js").Job>} */
async function prepare(device, work, hostInputs, { code, grid: [columns, rows = 1], batchSize }) {
  const compute = { module: device.createShaderModule({ code }) };
  const pipeline = await device.createComputePipelineAsync({ layout: "auto", compute });
  const bytes = hostInputs[0].data.byteLength;
  const [first, ...others] = hostInputs.map(({ data }) => uploaded(device, data));
  const outputs = [storageBuffer(device, bytes), storageBuffer(device, bytes)];
  const bind = (x, y) =>
    device.createBindGroup({
      layout: pipeline.getBindGroupLayout(0),
      entries: [x, y, ...others].map((buffer, binding) => ({ binding, resource: { buffer } })),
    });
  const firstGroup = bind(first, outputs[0]);
  const groups = [bind(outputs[1], outputs[0]), bind(outputs[0], outputs[1])];
  const download = async (link) =>
    new Float32Array(await readFresh(device, link < 0 ? first : outputs[link % 2], bytes));
  let lastLink;

  return {
    async run(count) {
      const start = performance.now();
      for (let done = 0; done < count; done += batchSize) {
        const encoder = device.createCommandEncoder();
        const pass = encoder.beginComputePass();
        pass.setPipeline(pipeline);
        for (let link = done; link < Math.min(count, done + batchSize); link++) {
          pass.setBindGroup(0, link === 0 ? firstGroup : groups[link % 2]);
          pass.dispatchWorkgroups(columns, rows);
        }
        pass.end();
        device.queue.submit([encoder.finish()]);
      }
      const callerMs = performance.now() - start;
      lastLink = count - 1;
      await device.queue.onSubmittedWorkDone();
      return callerMs;
    },
    clearOutputs: () => clear(device, outputs),
    read: async () => ({
      output: await download(lastLink),
      lastInput: needsLastInput(work) ? await download(lastLink - 1) : undefined,
    }),
    dispose() {
      for (const buffer of [first, ...others, ...outputs]) buffer.destroy();
    },
  };
}
