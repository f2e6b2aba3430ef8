// Small kernels, and for each a stand-in that does the same on a dry runtime.

const ID = "@builtin(global_invocation_id) id: vec3u";

export const COPY = `
@group(0) @binding(0) var<storage, read> src: array<f32>;
@group(0) @binding(1) var<storage, read_write> dst: array<f32>;
@compute @workgroup_size(64) fn copy(${ID}) {
  if id.x < arrayLength(&dst) { dst[id.x] = src[id.x]; }
}`;

export const ADD = `
@group(0) @binding(0) var<uniform> k: f32;
@group(0) @binding(1) var<storage, read_write> x: array<f32>;
@compute @workgroup_size(64) fn add(${ID}) {
  if id.x < arrayLength(&x) { x[id.x] += k; }
}`;

export const SUM = `
@group(0) @binding(0) var<storage, read> a: array<f32>;
@group(0) @binding(1) var<storage, read> b: array<f32>;
@group(0) @binding(2) var<storage, read_write> out: array<f32>;
@compute @workgroup_size(64) fn sum(${ID}) {
  if id.x < arrayLength(&out) { out[id.x] = a[id.x] + b[id.x]; }
}
@compute @workgroup_size(64) fn twice(${ID}) {
  if id.x < arrayLength(&out) { out[id.x] = 2 * a[id.x]; }
}`;

export const SWAP = `
@group(0) @binding(0) var<storage, read_write> a: array<f32>;
@group(0) @binding(1) var<storage, read_write> b: array<f32>;
@compute @workgroup_size(64) fn swap(${ID}) {
  if id.x < arrayLength(&a) { let first = a[id.x]; a[id.x] = b[id.x]; b[id.x] = first; }
}`;

export const COUNT = `
@group(0) @binding(0) var<storage, read_write> groups: atomic<u32>;
@compute @workgroup_size(1) fn count() { atomicAdd(&groups, 1u); }`;

export const MIX = `
@group(0) @binding(0) var<uniform> k: u32;
@group(0) @binding(1) var<storage, read> src: array<u32>;
@group(0) @binding(2) var<storage, read_write> dst: array<u32>;
@compute @workgroup_size(64) fn mix_words(${ID}) {
  if id.x < arrayLength(&dst) { dst[id.x] = dst[id.x] * 31u + src[id.x % arrayLength(&src)] + k; }
}`;

/** Moves the texels one place to the left, round the edge, and adds `k` to each. */
export const SHIFT = `
@group(0) @binding(0) var<uniform> k: u32;
@group(0) @binding(1) var src: texture_2d<u32>;
@group(0) @binding(2) var dst: texture_storage_2d<r32uint, write>;
@compute @workgroup_size(8, 8) fn shift(${ID}) {
  let size = textureDimensions(dst);
  if all(id.xy < size) { textureStore(dst, id.xy, textureLoad(src, vec2((id.x + 1) % size.x, id.y), 0) + k); }
}`;

export const shifted = (texels, width, k) => texels.map((_, i) => texels[i - (i % width) + ((i + 1) % width)] + k);

/** Its declarations are sound, so only a real device finds the fault, at line 5, column 15. */
export const BROKEN = `
@group(0) @binding(0) var<storage, read> src: array<f32>;
@group(0) @binding(1) var<storage, read_write> dst: array<f32>;
@compute @workgroup_size(64) fn broken(${ID}) {
  dst[id.x] = missing + src[id.x];
}`;

const assign = (out, [groups], valueAt) => out.subarray(0, groups * 64).forEach((_, i) => (out[i] = valueAt(i)));

export const STAND_INS = {
  copy: ({ src, dst }, grid) => assign(dst, grid, (i) => src[i]),
  // A buffer that is given as `k` arrives as a typed array.
  add: ({ k, x }, grid) => assign(x, grid, (i) => x[i] + (k[0] ?? k)),
  sum: ({ a, b, out }, grid) => assign(out, grid, (i) => a[i] + b[i]),
  twice: ({ a, out }, grid) => assign(out, grid, (i) => 2 * a[i]),
  swap: ({ a, b }) => a.forEach((first, i) => ([a[i], b[i]] = [b[i], first])),
  count: ({ groups }, [x, y, z]) => void (groups[0] += x * y * z),
  mix_words: ({ k, src, dst }, grid) => assign(dst, grid, (i) => Math.imul(dst[i], 31) + src[i % src.length] + k),
  shift: ({ k, src, dst }) => dst.set(shifted(src, src.width, k)),
};

export function copyOf(gpu, src, wgsl = COPY) {
  const dst = gpu.empty("f32", src.length);
  gpu.kernel(wgsl).launch({ src, dst }, { threads: src.length });
  return dst;
}

export const add = (gpu, x, k) => gpu.kernel(ADD).launch({ k, x }, { threads: x.length });

export const shift = (gpu, src, dst, k = 0) =>
  gpu.kernel(SHIFT).launch({ k, src, dst }, { threads: [dst.width, dst.height] });

/** A kernel whose only statement is `body`, for checks that need no result. */
export const kernelWith = (declarations, body, size = "1") =>
  `${declarations}\n@compute @workgroup_size(${size}) fn main() { ${body} }`;

export const declare = (space, name, type, binding = 0) =>
  `@group(0) @binding(${binding}) var<${space}> ${name}: ${type};`;
