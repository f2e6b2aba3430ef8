// Half of a Gaussian blur. One launch across and one down cost 2n loads a texel, where a square would cost n².

struct Line {
  // (1, 0) for across, or (0, 1) for down.
  direction: vec2i,
  // The texels on each side. It is at least 1, and is two standard deviations.
  radius: i32,
}
@group(0) @binding(0) var<uniform> line: Line;
@group(0) @binding(1) var image: texture_2d<f32>;
@group(0) @binding(2) var blurred: texture_storage_2d<rgba16float, write>;

@compute @workgroup_size(8, 8)
fn blur(@builtin(global_invocation_id) id: vec3u) {
  let size = textureDimensions(image);
  if (any(id.xy >= size)) { return; }

  // 1. Add up the texels along the line. Past the border, the last one repeats.
  var sum = vec4f(0);
  for (var offset = -line.radius; offset <= line.radius; offset++) {
    let at = clamp(vec2i(id.xy) + offset * line.direction, vec2i(0), vec2i(size) - 1);
    let reach = f32(offset) / f32(line.radius);
    sum += exp(-2 * reach * reach) * vec4f(textureLoad(image, at, 0).rgb, 1);
  }

  // 2. Divide by the weights, which the fourth channel has added up.
  textureStore(blurred, id.xy, sum / sum.a);
}
