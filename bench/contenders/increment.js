// A job of some launches, and a read of the start of its result: by Sluice, and by hand on the same device.
import { checkEach } from "../work/check.js";
import INCREMENT from "../work/increment.wgsl";
import { reusingReader, storageBuffer } from "./webgpu-device.js";

const WORKGROUP_SIZE = 256;
const READ_LENGTH = 256;

/**
 * @typedef {object} Job
 * @property {(launches: number) => Promise<Uint32Array>} run
 * @property {(result: Uint32Array) => void} check the latest result
 */

/** @param {(launches: number) => Promise<Uint32Array>} run @returns {Job} */
function counted(run) {
  let total = 0;
  return { run: (launches) => ((total += launches), run(launches)), check: (result) => checkEach(result, () => total) };
}

/** @returns {Promise<Job>} */
export async function incrementBySluice(gpu, length) {
  const [kernel, y] = [gpu.kernel(INCREMENT), gpu.zeros("u32", length)];
  const start = y.view(0, READ_LENGTH);
  await kernel.compile();
  return counted((launches) => {
    for (let launch = 0; launch < launches; launch++) kernel.launch({ y }, { threads: length });
    return start.read();
  });
}

/** One submit and a plain `mapAsync`, with no error scopes. @param {GPUDevice} device @returns {Promise<Job>} */
export async function incrementByHand(device, length) {
  const module = device.createShaderModule({ code: INCREMENT });
  const pipeline = await device.createComputePipelineAsync({ layout: "auto", compute: { module } });
  const y = storageBuffer(device, 4 * length);
  const entries = [{ binding: 0, resource: { buffer: y } }];
  const group = device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries });
  const read = reusingReader(device, y, 4 * READ_LENGTH);
  return counted(async (launches) => {
    const encoder = device.createCommandEncoder();
    const pass = encoder.beginComputePass();
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, group);
    for (let launch = 0; launch < launches; launch++) pass.dispatchWorkgroups(length / WORKGROUP_SIZE);
    pass.end();
    return new Uint32Array(await read(encoder));
  });
}
