override width: u32;
override height: u32;

// How many texels on each side are mixed in.
@group(0) @binding(0) var<uniform> radius: i32;
@group(0) @binding(1) var source: texture_2d<f32>;
@group(0) @binding(2) var halfway: texture_storage_2d<rgba16float, write>;
@group(0) @binding(3) var result: texture_storage_2d<rgba8unorm, write>;

// The weighted mean of the texels on a line through `at`. Past the edge, the last texel repeats.
fn mean_along(direction: vec2i, at: vec2u) -> vec4f {
  let last = vec2i(textureDimensions(source)) - 1;
  var sum = vec4f();
  var total = 0.0;
  for (var offset = -radius; offset <= radius; offset++) {
    let sigmas = 2 * f32(offset) / f32(max(radius, 1));
    let weight = exp(-0.5 * sigmas * sigmas);
    sum += weight * textureLoad(source, clamp(vec2i(at) + offset * direction, vec2(0), last), 0);
    total += weight;
  }
  return sum / total;
}

@compute @workgroup_size(width, height)
fn across(@builtin(global_invocation_id) id: vec3u) {
  if all(id.xy < textureDimensions(halfway)) { textureStore(halfway, id.xy, mean_along(vec2(1, 0), id.xy)); }
}

@compute @workgroup_size(width, height)
fn down(@builtin(global_invocation_id) id: vec3u) {
  if all(id.xy < textureDimensions(result)) { textureStore(result, id.xy, mean_along(vec2(0, 1), id.xy)); }
}
