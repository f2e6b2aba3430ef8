// Textures for the tuner to write in place of the app's.

/** @typedef {import("./interop.js").Bridge} Bridge */

// Node has no GPUBufferUsage or GPUTextureUsage unless the app installs them.
const MAP_READ = 1;
const COPY_SRC = 4;
const COPY_DST = 8;
const STORAGE = 128;
const EVERY_COMPUTE_USAGE = 15;

/**
 * A texture of the same size as `like`, and a buffer that `takeTexels` moves its contents to.
 * @param {Bridge} bridge
 * @param {GPUTexture | GPUTextureView} like
 * @param {GPUTextureFormat} format
 * @param {GPUTextureViewDimension} view
 * @returns {Promise<{ texture: GPUTexture, texels: GPUBuffer, shape: string, takeTexels(): void, destroy(): void }>}
 */
export async function scratchTexture(bridge, like, format, view) {
  const device = bridge.device;
  const size =
    "createView" in like
      ? [like.width, like.height, like.depthOrArrayLayers]
      : await sizeOf(bridge, like, format, view);
  const [, channels, bits] = /^([rgba]+)(8|16|32)[a-z]+$/.exec(format) ?? ["", "r", "32"];
  const layout = {
    bytesPerRow: Math.ceil((size[0] * channels.length * Number(bits)) / 8 / 256) * 256,
    rowsPerImage: size[1],
  };
  bridge.pushScopes();
  const texture = device.createTexture({
    size,
    format,
    dimension: view === "2d-array" ? "2d" : /** @type {"2d"} */ (view),
    usage: EVERY_COMPUTE_USAGE,
  });
  const [texels, seeds] = [0, 1].map(() =>
    device.createBuffer({ size: layout.bytesPerRow * size[1] * size[2], usage: COPY_SRC | COPY_DST }),
  );
  for (const resource of [texture, texels, seeds]) bridge.own(resource);
  device.queue.writeBuffer(seeds, 0, seededBytes(seeds.size, format, Number(bits) / 8));
  const destroy = () => [texture, texels, seeds].forEach((resource) => bridge.destroy(resource));
  const failure = await bridge.popScopes();
  if (failure) {
    destroy();
    throw new Error(failure.message);
  }
  const takeTexels = () => {
    const encoder = device.createCommandEncoder();
    encoder.copyTextureToBuffer({ texture }, { buffer: texels, ...layout }, size);
    encoder.copyBufferToTexture({ buffer: seeds, ...layout }, { texture }, size);
    device.queue.submit([encoder.finish()]);
  };
  return {
    texture,
    texels,
    shape: `${format} ${view} ${size}`,
    takeTexels: () => bridge.watching(takeTexels),
    destroy,
  };
}

/**
 * Zeros would hide a wrong filter. These are floats near 1, and integers small enough to be counts.
 * @param {number} length
 * @param {string} format
 * @param {number} width The bytes of one channel.
 * @returns {Uint8Array<ArrayBuffer>}
 */
function seededBytes(length, format, width) {
  const bytes = new Uint8Array(length);
  let filled = Math.min(length, 4 * 1021);
  for (let at = 0; at < filled; at++) {
    const random = 1 + (((at * at) % 1021) % 127);
    if (format.endsWith("int")) bytes[at] = at % width ? 0 : random;
    else bytes[at] = format.endsWith("float") && (at + 1) % width === 0 ? 0x3a + width : random;
  }
  for (; filled < length; filled *= 2) bytes.copyWithin(filled, 0, filled);
  return bytes;
}

/**
 * Only a shader can see how large a view is.
 * @param {Bridge} bridge
 * @param {GPUTextureView} resource
 * @param {GPUTextureFormat} format
 * @param {GPUTextureViewDimension} view
 * @returns {Promise<number[]>}
 */
async function sizeOf(bridge, resource, format, view) {
  const device = bridge.device;
  const rest = { "1d": ", 1, 1", "2d": ", 1", "2d-array": ", textureNumLayers(t)" }[/** @type {string} */ (view)] ?? "";
  const code = `@group(0) @binding(0) var t: texture_storage_${view.replace("-", "_")}<${format}, write>;
    @group(0) @binding(1) var<storage, read_write> size: vec3u;
    @compute @workgroup_size(1) fn main() { size = vec3u(textureDimensions(t)${rest}); }`;
  bridge.pushScopes();
  const pipeline = device.createComputePipeline({ layout: "auto", compute: { module: bridge.createShader(code) } });
  const [size, staging] = [STORAGE | COPY_SRC, MAP_READ | COPY_DST].map((usage) =>
    device.createBuffer({ size: 12, usage }),
  );
  const entries = [resource, { buffer: size }].map((resource, binding) => ({ binding, resource }));
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginComputePass();
  pass.setPipeline(pipeline);
  pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
  pass.dispatchWorkgroups(1);
  pass.end();
  encoder.copyBufferToBuffer(size, 0, staging, 0, 12);
  device.queue.submit([encoder.finish()]);
  try {
    const failure = (await bridge.popScopes())?.message ?? (await bridge.map(staging, 12));
    if (failure !== undefined) throw new Error(failure);
    return [...new Uint32Array(staging.getMappedRange())];
  } finally {
    size.destroy();
    staging.destroy();
  }
}
