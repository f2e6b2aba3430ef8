// Watches the page's use of WebGPU, and keeps the first dispatch of each distinct shader with the bytes that it saw.

/**
 * @typedef {{ group: number, binding: number, before: Uint8Array, after: Uint8Array }} CapturedBinding
 * @typedef {object} Dispatch
 * @property {string} code
 * @property {string} [entryPoint]
 * @property {Record<string, number>} constants
 * @property {number[]} workgroups
 * @property {CapturedBinding[]} bindings
 */

/** What each encoder, shader module, pipeline and bind group was made from, since WebGPU does not tell. */
const origins = new WeakMap();
const seenShaders = new Set();
/** @type {{ dispatchCount: number, readers: (() => Promise<Dispatch>)[] } | undefined} */
let recording;

/** Libraries cache what they make, so this must come before any of them starts. */
export function watchWebGpu() {
  const device = GPUDevice.prototype;
  remember(device, "createCommandEncoder", (_, owner) => owner);
  remember(device, "createShaderModule", ({ code }) => code);
  remember(device, "createComputePipeline", shaderOf);
  remember(device, "createComputePipelineAsync", shaderOf);
  remember(device, "createBindGroup", rangesOf);

  // onnxruntime-web puts an `enable` for each of the device's features into every shader, even one that is not WebGPU's.
  const { requestDevice } = GPUAdapter.prototype;
  GPUAdapter.prototype.requestDevice = function ({ requiredFeatures = [], ...rest } = {}) {
    const standard = [...requiredFeatures].filter((name) => !/^chromium-experimental/.test(name));
    return requestDevice.call(this, { ...rest, requiredFeatures: standard });
  };
  const { createBuffer } = device;
  device.createBuffer = function ({ usage, ...rest }) {
    const isBindable = usage & (GPUBufferUsage.STORAGE | GPUBufferUsage.UNIFORM);
    const buffer = createBuffer.call(this, { ...rest, usage: isBindable ? usage | GPUBufferUsage.COPY_SRC : usage });
    // tfjs finds a buffer's pool by its usage, so it must see the one that it asked for.
    return Object.defineProperty(buffer, "usage", { value: usage });
  };
  const { beginComputePass } = GPUCommandEncoder.prototype;
  GPUCommandEncoder.prototype.beginComputePass = function (descriptor) {
    const begin = () => beginComputePass.call(this, descriptor);
    return recording ? splitPass(this, begin) : begin();
  };
}

/**
 * @param {() => Promise<unknown>} body must wait for its results, so that all its work has been submitted
 * @returns {Promise<Dispatch[]>} one for each shader that no earlier call has given
 */
export async function captureNewShaders(body) {
  const current = (recording = { dispatchCount: 0, readers: [] });
  try {
    await body();
  } finally {
    recording = undefined;
  }
  if (current.dispatchCount === 0) throw new Error("the library did this without the GPU, so it tests nothing");
  return Promise.all(current.readers.map((read) => read()));
}

function remember(prototype, method, originOf) {
  const create = prototype[method];
  prototype[method] = function (descriptor) {
    const origin = originOf(descriptor, this);
    const note = (made) => (origins.set(made, origin), made);
    const result = create.call(this, descriptor);
    return result instanceof Promise ? result.then(note) : note(result);
  };
}

function shaderOf({ compute: { module, entryPoint, constants } }) {
  return { code: origins.get(module), entryPoint, constants: { ...constants } };
}

/** Sorted by binding, which is the order in which dynamic offsets apply. */
function rangesOf({ entries }) {
  const ranges = [...entries].map(({ binding, resource }) => {
    const { buffer = resource, offset = 0, size = buffer.size - offset } = resource;
    return { binding, buffer, offset, size };
  });
  return ranges.sort((a, b) => a.binding - b.binding);
}

/** No copy can be made inside a pass, so this stand-in gives each dispatch a real pass of its own. */
function splitPass(encoder, begin) {
  let pipeline;
  const groups = new Map();
  return {
    setPipeline: (value) => void (pipeline = value),
    setBindGroup: (index, bindGroup, offsets = []) => void groups.set(index, { bindGroup, offsets: [...offsets] }),
    dispatchWorkgroups(x, y = 1, z = 1) {
      record(encoder, origins.get(pipeline), groups, [x, y, z], () => {
        const pass = begin();
        pass.setPipeline(pipeline);
        for (const [index, { bindGroup, offsets }] of groups) pass.setBindGroup(index, bindGroup, offsets);
        pass.dispatchWorkgroups(x, y, z);
        pass.end();
      });
    },
    end() {},
  };
}

function record(encoder, shader, groups, workgroups, dispatch) {
  recording.dispatchCount += 1;
  const key = JSON.stringify(shader);
  if (seenShaders.has(key)) return dispatch();
  seenShaders.add(key);

  const ranges = [...groups].flatMap(([group, bound]) => boundRanges(bound).map((range) => ({ group, ...range })));
  const before = ranges.map((range) => snapshot(encoder, range));
  dispatch();
  const after = ranges.map((range) => snapshot(encoder, range));
  const readBinding = async ({ group, binding }, i) => ({
    group,
    binding,
    before: await before[i](),
    after: await after[i](),
  });
  recording.readers.push(async () => ({ ...shader, workgroups, bindings: await Promise.all(ranges.map(readBinding)) }));
}

function boundRanges({ bindGroup, offsets }) {
  const ranges = origins.get(bindGroup);
  if (offsets.length > 0 && offsets.length !== ranges.length) {
    throw new Error("cannot tell which bindings of this group have the dynamic offsets");
  }
  return ranges.map((range, i) => ({ ...range, offset: range.offset + (offsets[i] ?? 0) }));
}

/** @returns {() => Promise<Uint8Array>} to be called once the encoder has been submitted */
function snapshot(encoder, { buffer, offset, size }) {
  const copy = origins.get(encoder).createBuffer({ size, usage: GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ });
  encoder.copyBufferToBuffer(buffer, offset, copy, 0, size);
  return async () => {
    await copy.mapAsync(GPUMapMode.READ);
    const bytes = new Uint8Array(copy.getMappedRange().slice(0));
    copy.destroy();
    return bytes;
  };
}
