// A frame of passes between two textures, in each way that a program can name them.
import { readFresh, requestDevice } from "../contenders/webgpu-device.js";
import FRAME_PASS from "../work/frame-pass.wgsl";
import { sampleJob } from "./measure.js";
import { newRuntime, submitsAndObjects } from "./runtime.js";

const FORMAT = "rgba8unorm";
const WORKGROUP_SIDE = 16;

function rawTextures(device, side, picture) {
  const { TEXTURE_BINDING, STORAGE_BINDING, COPY_SRC, COPY_DST } = GPUTextureUsage;
  const usage = TEXTURE_BINDING | STORAGE_BINDING | COPY_SRC | COPY_DST;
  const textures = [0, 1].map(() => device.createTexture({ size: [side, side], format: FORMAT, usage }));
  device.queue.writeTexture({ texture: textures[0] }, picture, { bytesPerRow: 4 * side }, [side, side]);
  return textures;
}

async function readRaw(device, texture) {
  const [side, usage] = [texture.width, GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST];
  const buffer = device.createBuffer({ size: 4 * side * side, usage });
  const encoder = device.createCommandEncoder();
  encoder.copyTextureToBuffer({ texture }, { buffer, bytesPerRow: 4 * side }, [side, side]);
  device.queue.submit([encoder.finish()]);
  return new Uint8Array(await readFresh(device, buffer, buffer.size));
}

async function byHand({ side, passes }, picture) {
  const device = await requestDevice();
  const textures = rawTextures(device, side, picture);
  const module = device.createShaderModule({ code: FRAME_PASS });
  const pipeline = await device.createComputePipelineAsync({ layout: "auto", compute: { module } });
  const groups = [textures, textures.toReversed()].map((pair) => {
    const entries = pair.map((texture, binding) => ({ binding, resource: texture.createView() }));
    return device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries });
  });
  return {
    frame() {
      const encoder = device.createCommandEncoder();
      const pass = encoder.beginComputePass();
      pass.setPipeline(pipeline);
      for (let index = 0; index < passes; index++) {
        pass.setBindGroup(0, groups[index % 2]);
        pass.dispatchWorkgroups(side / WORKGROUP_SIDE, side / WORKGROUP_SIDE);
      }
      pass.end();
      device.queue.submit([encoder.finish()]);
    },
    wait: () => device.queue.onSubmittedWorkDone(),
    read: () => readRaw(device, textures[0]),
    dispose: () => device.destroy(),
  };
}

/** The two textures of a frame. The first holds the picture. */
const TEXTURES = {
  DeviceTextures(gpu, side, picture) {
    const textures = [0, 1].map(() => gpu.texture({ size: [side, side], format: FORMAT }));
    textures[0].write(picture);
    return textures;
  },
  "wrapped textures": (gpu, side, picture) => rawTextures(gpu.device, side, picture).map((raw) => gpu.wrap(raw)),
  "raw textures": (gpu, side, picture) => rawTextures(gpu.device, side, picture),
};

async function withSluice({ way, side, passes, isBaseline }, picture) {
  const gpu = await newRuntime({}, isBaseline);
  const [kernel, textures] = [gpu.kernel(FRAME_PASS), TEXTURES[way](gpu, side, picture)];
  await kernel.compile();
  return {
    frame() {
      for (let index = 0; index < passes; index++) {
        kernel.launch({ source: textures[index % 2], result: textures[1 - (index % 2)] }, { threads: [side, side] });
      }
      gpu.flush();
    },
    wait: () => gpu.sync(),
    read: () => textures[0].read?.() ?? readRaw(gpu.device, textures[0]),
    counters: () => submitsAndObjects(gpu),
    dispose: () => gpu.dispose(),
  };
}

/** `passes` is even, so that each frame ends in the texture that it began with. */
export async function* measure({ work, effort }) {
  const rowBytes = 4 * work.side;
  const picture = Uint8Array.from({ length: rowBytes * work.side }, (_, index) => index % 251);
  const { frame, wait, read, counters, dispose } = await (work.way in TEXTURES ? withSluice : byHand)(work, picture);
  let passesSoFar = 0;
  const run = async (count) => {
    const start = performance.now();
    for (let index = 0; index < count; index++) frame();
    const callerMs = performance.now() - start;
    passesSoFar += count * work.passes;
    await wait();
    return callerMs;
  };
  const check = async () => {
    const origin = (index) => index - (index % rowBytes) + ((index + 4 * passesSoFar) % rowBytes);
    const wrong = (await read()).findIndex((byte, index) => byte !== (picture[origin(index)] + passesSoFar) % 256);
    if (wrong >= 0) throw new Error(`wrong result at byte ${wrong}`);
  };
  try {
    return yield* sampleJob({ run, check, counters }, effort);
  } finally {
    dispose();
  }
}
