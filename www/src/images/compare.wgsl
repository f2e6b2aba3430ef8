// Shows the source beside the result, and lists the brightness of both for the histogram.

// The first column that shows the result.
@group(0) @binding(0) var<uniform> split: u32;
@group(0) @binding(1) var source: texture_2d<f32>;
@group(0) @binding(2) var result: texture_2d<f32>;
@group(0) @binding(3) var screen: texture_storage_2d<rgba8unorm, write>;
// Two for each texel: the source's from 0 to 255, and the result's from 256 to 511. So one histogram counts both.
@group(0) @binding(4) var<storage, read_write> levels: array<vec2u>;

fn level_of(colour: vec4f) -> u32 {
  return u32(dot(colour.rgb, vec3f(0.2126, 0.7152, 0.0722)) * 255 + 0.5);
}

@compute @workgroup_size(8, 8)
fn compare(@builtin(global_invocation_id) id: vec3u) {
  let size = textureDimensions(source);
  if (any(id.xy >= size)) { return; }
  let before = textureLoad(source, id.xy, 0);
  let after = textureLoad(result, id.xy, 0);

  // 1. Show one of the two.
  textureStore(screen, id.xy, select(after, before, id.x < split));

  // 2. List both.
  levels[id.y * size.x + id.x] = vec2u(level_of(before), 256 + level_of(after));
}
