// The kernels of random programs. Their stand-ins are the model of them too.
import { MIX, SHIFT, STAND_INS } from "../kernels.js";

/** For each kind of binding: the number of layers in `t`, and how WGSL addresses the texel `at`. */
const BINDINGS = {
  "2d": ["1u", "at.xy"],
  "2d_array": ["textureNumLayers(t)", "at.xy, at.z"],
  "3d": ["textureDimensions(t).z", "at"],
};

function kernelsOver(text) {
  const kernel = ([binding, [layers, texel]]) => {
    const locate = `let size = vec3(textureDimensions(t).xy, ${layers});
      let at = vec3(id.x, id.x / size.x, id.x / size.x / size.y) % size;`;
    return [binding, text(binding, locate, texel)];
  };
  return Object.fromEntries(Object.entries(BINDINGS).map(kernel));
}

/** Mixes the first channel of the texels into `dst`, round and round. */
export const GATHER = kernelsOver(
  (binding, locate, texel) => `
@group(0) @binding(0) var t: texture_${binding}<u32>;
@group(0) @binding(1) var<storage, read_write> dst: array<u32>;
@compute @workgroup_size(64) fn gather(@builtin(global_invocation_id) id: vec3u) {
  ${locate}
  if id.x < arrayLength(&dst) { dst[id.x] = dst[id.x] * 31u + textureLoad(t, ${texel}, 0).r; }
}`,
);

/** Stores `src` in the first texels, and leaves the others as they are. */
export const SCATTER = kernelsOver(
  (binding, locate, texel) => `
@group(0) @binding(0) var<storage, read> src: array<u32>;
@group(0) @binding(1) var t: texture_storage_${binding}<r32uint, write>;
@compute @workgroup_size(64) fn scatter(@builtin(global_invocation_id) id: vec3u) {
  ${locate}
  if id.x < min(arrayLength(&src), size.x * size.y * size.z) { textureStore(t, ${texel}, vec4(src[id.x])); }
}`,
);

export const PROGRAM_KERNELS = [MIX, SHIFT, ...Object.values(GATHER), ...Object.values(SCATTER)];

export const PROGRAM_STAND_INS = {
  ...STAND_INS,
  gather({ t, dst }) {
    const texels = t.width * t.height * t.depth;
    dst.forEach((word, i) => (dst[i] = Math.imul(word, 31) + t[(i % texels) * (t.length / texels)]));
  },
  scatter: ({ src, t }) => t.set(src.subarray(0, t.length)),
};
