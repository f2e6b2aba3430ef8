// Unrolls the ring of columns onto the screen, so that scrolling moves no texel of the history.

struct Ring {
  // The history's column for the left edge.
  oldest: u32,
  // How many columns from there on are up to date.
  painted: u32,
}
@group(0) @binding(0) var<uniform> ring: Ring;
@group(0) @binding(1) var history: texture_2d<f32>;
@group(0) @binding(2) var screen: texture_storage_2d<rgba8unorm, write>;

const SILENCE = vec4f(5, 10, 18, 255) / 255;

@compute @workgroup_size(8, 8)
fn scroll(@builtin(global_invocation_id) id: vec3u) {
  let size = textureDimensions(history);
  if (any(id.xy >= size)) { return; }
  let texel = textureLoad(history, vec2u((ring.oldest + id.x) % size.x, id.y), 0);
  textureStore(screen, id.xy, select(SILENCE, texel, id.x < ring.painted));
}
