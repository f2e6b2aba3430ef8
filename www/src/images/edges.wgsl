// Sobel's edge detector, on each channel, so that an outline has the colour that changes across it.

// 0 leaves the image as it is, and 1 leaves only its edges.
@group(0) @binding(0) var<uniform> amount: f32;
@group(0) @binding(1) var image: texture_2d<f32>;
@group(0) @binding(2) var outlined: texture_storage_2d<rgba16float, write>;

// Past the border, the last texel repeats.
fn texel(centre: vec2u, x: i32, y: i32) -> vec3f {
  let last = vec2i(textureDimensions(image)) - 1;
  return textureLoad(image, clamp(vec2i(centre) + vec2i(x, y), vec2i(0), last), 0).rgb;
}

@compute @workgroup_size(8, 8)
fn edges(@builtin(global_invocation_id) id: vec3u) {
  let at = id.xy;
  if (any(at >= textureDimensions(image))) { return; }

  // 1. Find the slope in each direction. Both use the two diagonals.
  let falling = texel(at, 1, 1) - texel(at, -1, -1);
  let rising = texel(at, 1, -1) - texel(at, -1, 1);
  let across = falling + rising + 2 * (texel(at, 1, 0) - texel(at, -1, 0));
  let down = falling - rising + 2 * (texel(at, 0, 1) - texel(at, 0, -1));

  // 2. Blend its steepness into the image.
  let steepness = saturate(sqrt(across * across + down * down));
  textureStore(outlined, at, vec4f(mix(texel(at, 0, 0), steepness, amount), 1));
}
