// One pass of a frame. It moves the picture a texel to the left and makes it one step brighter, both with wrapping.
@group(0) @binding(0) var source: texture_2d<f32>;
@group(0) @binding(1) var result: texture_storage_2d<rgba8unorm, write>;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let right = vec2((id.x + 1) % textureDimensions(source).x, id.y);
  let steps = vec4u(round(255 * textureLoad(source, right, 0)));
  textureStore(result, id.xy, vec4f((steps + 1) % 256) / 255);
}
