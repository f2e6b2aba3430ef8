import { assert } from "chai";
import { kernelWith } from "./kernels.js";

/** Doubles the red channel of `source` into `sink`. */
export const BRIGHTEN = `
override GAIN: f32 = 2;
@group(0) @binding(0) var source: texture_2d<f32>;
@group(0) @binding(1) var sink: texture_storage_2d<r32float, write>;
@compute @workgroup_size(1) fn brighten(@builtin(global_invocation_id) id: vec3u) {
  textureStore(sink, id.xy, textureLoad(source, id.xy, 0) * GAIN);
}`;

/** A texture of one row for every use in a kernel. `texels` is a typed array with four bytes for each. */
export function rowTexture(device, format, texels, usage) {
  const { TEXTURE_BINDING, STORAGE_BINDING, COPY_DST } = GPUTextureUsage;
  const size = [texels.byteLength / 4, 1];
  const texture = device.createTexture({
    size,
    format,
    usage: COPY_DST | (usage ?? TEXTURE_BINDING | STORAGE_BINDING),
  });
  device.queue.writeTexture({ texture }, texels, {}, size);
  return texture;
}

/** A buffer of the first `length` red values. */
export function redOf(gpu, texture, length = texture.width) {
  const declarations = `@group(0) @binding(0) var t: texture_2d<f32>;
    @group(0) @binding(1) var<storage, read_write> out: array<f32>;`;
  const body = "for (var x = 0u; x < arrayLength(&out); x++) { out[x] = textureLoad(t, vec2(x, 0), 0).r; }";
  const out = gpu.empty("f32", length);
  gpu.kernel(kernelWith(declarations, body)).launch({ t: texture, out }, { threads: 1 });
  return out;
}

/** A `DeviceTexture` of one row of u32. */
export function wordTexture(gpu, words, label) {
  const texture = gpu.texture({ size: [words.length], format: "r32uint", label });
  texture.write(Uint32Array.from(words));
  return texture;
}

export async function assertWords(texture, expected) {
  assert.deepEqual([...new Uint32Array((await texture.read()).buffer)], [...expected]);
}
