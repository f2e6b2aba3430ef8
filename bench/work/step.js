// A step of small launches, each into a new buffer, run as frames that each end with a submit.
import { readFresh, storageBuffer, uploaded } from "../contenders/webgpu-device.js";
import { timed } from "../tasks/timing.js";
import addNumberWgsl from "./add-number.wgsl";
import { checkEach } from "./check.js";
import { addWgsl, WORKGROUP_SIZE } from "./kernels.js";

const LENGTH = 4 * WORKGROUP_SIZE;
const GAINS = [1, -1];

/**
 * @typedef {object} Step
 * @property {number} launches
 * @property {boolean} isVaried Two kernels take turns, and each launch has a number of its own. Otherwise one kernel
 *   adds a buffer of ones.
 * @property {number} [restMs] The thread sleeps this long before each frame, as it does in an animation.
 */

/** Each chain of frames gets an input of its own, so that the result of an earlier one cannot pass. */
const inputOf = (chain) => Float32Array.from({ length: LENGTH }, (_, index) => index + chain);

/** @param {Step} step @param {number} value an element of the input */
function expectedFor({ launches, isVaried }, value) {
  for (let link = 0; link < launches; link++) value = isVaried ? GAINS[link % 2] * value + link : value + 1;
  return value;
}

/**
 * @param {Step} step
 * @param {{ write(input: Float32Array): void, frame(): void, wait(): Promise<unknown>, read(): Promise<Float32Array> }} way
 * @returns {import("../tasks/measure.js").CheckedJob}
 */
function jobOf(step, { write, frame, wait, read }) {
  let chains = 0;
  return {
    async run(count) {
      write(inputOf(++chains));
      let restedMs = 0;
      const start = performance.now();
      for (let done = 0; done < count; done++) {
        if (step.restMs) restedMs += await timed(() => new Promise((resolve) => setTimeout(resolve, step.restMs)));
        frame();
      }
      const callerMs = performance.now() - start - restedMs;
      await wait();
      return callerMs;
    },
    check: async () => checkEach(await read(), (index) => expectedFor(step, index + chains)),
  };
}

/** @param {Step} step @param {boolean} isGraph */
export async function sluiceStep(gpu, step, isGraph) {
  const [input, b] = [gpu.zeros("f32", LENGTH), gpu.from(new Float32Array(LENGTH).fill(1))];
  const [add, ...varied] = [
    gpu.kernel(addWgsl()),
    ...GAINS.map((GAIN) => gpu.kernel(addNumberWgsl, { constants: { GAIN } })),
  ];
  const body = () => {
    let x = input;
    for (let link = 0; link < step.launches; link++) {
      const y = gpu.empty("f32", LENGTH);
      if (step.isVaried) varied[link % 2].launch({ shift: link, x, y }, { threads: LENGTH });
      else add.launch({ x, y, b }, { threads: LENGTH });
      if (x !== input) x.dispose();
      x = y;
    }
    return x;
  };
  await gpu.rehearse(body);
  const graph = isGraph ? gpu.capture(body) : undefined;
  let output = graph?.result;
  return jobOf(step, {
    write: (data) => input.write(data),
    frame() {
      if (graph) {
        graph.launch();
      } else {
        output?.dispose();
        output = body();
      }
      gpu.flush();
    },
    wait: () => gpu.sync(),
    read: () => output.read(),
  });
}

/** Every launch has its pipeline and its bind group made ahead. @param {GPUDevice} device @param {Step} step */
export async function stepByHand(device, step) {
  const pipelineOf = (code, constants) =>
    device.createComputePipelineAsync({
      layout: "auto",
      compute: { module: device.createShaderModule({ code }), constants },
    });
  const pipelines = await Promise.all(
    step.isVaried ? GAINS.map((GAIN) => pipelineOf(addNumberWgsl, { GAIN })) : [pipelineOf(addWgsl())],
  );
  const [input, ...outputs] = [0, 1, 2].map(() => storageBuffer(device, 4 * LENGTH));
  const ones = uploaded(device, new Float32Array(LENGTH).fill(1));
  const uniformOf = (number) => {
    const buffer = device.createBuffer({ size: 4, usage: GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_DST });
    device.queue.writeBuffer(buffer, 0, Float32Array.of(number));
    return buffer;
  };
  const links = Array.from({ length: step.launches }, (_, link) => {
    const [x, y] = [link === 0 ? input : outputs[(link - 1) % 2], outputs[link % 2]];
    const pipeline = pipelines[link % pipelines.length];
    const buffers = step.isVaried ? [uniformOf(link), x, y] : [x, y, ones];
    const entries = buffers.map((buffer, binding) => ({ binding, resource: { buffer } }));
    return { pipeline, group: device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }) };
  });
  return jobOf(step, {
    write: (data) => device.queue.writeBuffer(input, 0, data),
    frame() {
      const encoder = device.createCommandEncoder();
      const pass = encoder.beginComputePass();
      let current;
      for (const { pipeline, group } of links) {
        if (pipeline !== current) pass.setPipeline((current = pipeline));
        pass.setBindGroup(0, group);
        pass.dispatchWorkgroups(LENGTH / WORKGROUP_SIZE);
      }
      pass.end();
      device.queue.submit([encoder.finish()]);
    },
    wait: () => device.queue.onSubmittedWorkDone(),
    read: async () => new Float32Array(await readFresh(device, outputs[(step.launches - 1) % 2], 4 * LENGTH)),
  });
}
