// A Gaussian blur from texture to texture, in two passes. Tuning picks the workgroup's shape.

const WGSL = /* wgsl */ `
  override width: u32;
  override height: u32;

  @group(0) @binding(0) var<uniform> radius: i32;
  @group(0) @binding(1) var source: texture_2d<f32>;
  @group(0) @binding(2) var<storage, read_write> halfway: array<vec4f>;
  @group(0) @binding(3) var result: texture_storage_2d<rgba8unorm, write>;

  fn weight(offset: i32) -> f32 {
    let sigmas = 2 * f32(offset) / f32(max(radius, 1));
    return exp(-0.5 * sigmas * sigmas);
  }

  @compute @workgroup_size(width, height)
  fn across(@builtin(global_invocation_id) id: vec3u) {
    let size = vec2i(textureDimensions(source));
    let at = vec2i(id.xy);
    if (any(at >= size)) { return; }
    var sum = vec4f();
    var total = 0.0;
    for (var offset = -radius; offset <= radius; offset++) {
      sum += weight(offset) * textureLoad(source, vec2(clamp(at.x + offset, 0, size.x - 1), at.y), 0);
      total += weight(offset);
    }
    halfway[at.y * size.x + at.x] = sum / total;
  }

  @compute @workgroup_size(width, height)
  fn down(@builtin(global_invocation_id) id: vec3u) {
    let size = vec2i(textureDimensions(result));
    let at = vec2i(id.xy);
    if (any(at >= size)) { return; }
    var sum = vec4f();
    var total = 0.0;
    for (var offset = -radius; offset <= radius; offset++) {
      sum += weight(offset) * halfway[clamp(at.y + offset, 0, size.y - 1) * size.x + at.x];
      total += weight(offset);
    }
    textureStore(result, at, sum / total);
  }`;

/**
 * @param {import("sluice-gpu").Runtime} gpu
 * @returns {import("sluice-gpu").Tunable<
 *   { source: GPUTexture, result: GPUTexture, radius: number }, { width: number, height: number }>}
 */
export function createBlur(gpu) {
  const module = gpu.module(WGSL);
  return gpu.tunable({
    name: "blur",
    configs: { width: [8, 16, 64], height: [1, 4] },
    key: ({ source }) => [source.width, source.height],
    run(constants, { source, result, radius }) {
      const threads = [source.width, source.height];
      gpu.scope(() => {
        const halfway = gpu.empty("f32", 4 * source.width * source.height);
        module.kernel("across", { constants }).launch({ radius, source, halfway }, { threads });
        module.kernel("down", { constants }).launch({ radius, halfway, result }, { threads });
      });
    },
  });
}
