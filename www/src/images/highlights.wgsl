// Keeps the bright parts of the image, at a quarter of its width and height, where a wide blur is cheap.

// The brightness, from 0 to 1, around which a texel begins to glow.
@group(0) @binding(0) var<uniform> threshold: f32;
@group(0) @binding(1) var image: texture_2d<f32>;
@group(0) @binding(2) var glow: texture_storage_2d<rgba16float, write>;

@compute @workgroup_size(8, 8)
fn highlights(@builtin(global_invocation_id) id: vec3u) {
  if (any(id.xy >= textureDimensions(glow))) { return; }

  // 1. Add up a block of 4 × 4. Each texel is judged alone, so that a small light is not averaged away first.
  let last = textureDimensions(image) - 1;
  var sum = vec3f(0);
  for (var i = 0u; i < 16; i++) {
    let colour = textureLoad(image, min(id.xy * 4 + vec2u(i % 4, i / 4), last), 0).rgb;
    let brightness = dot(colour, vec3f(0.2126, 0.7152, 0.0722));
    sum += colour * saturate((brightness - threshold) * 5 + 0.5);
  }

  // 2. Store its mean.
  textureStore(glow, id.xy, vec4f(sum / 16, 1));
}
