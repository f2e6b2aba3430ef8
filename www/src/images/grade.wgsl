// Adds the glow, and sets the light and colour. With every member at 0, the image passes unchanged.

struct Look {
  bloom: f32,
  // In stops: each one doubles the light.
  exposure: f32,
  contrast: f32,
  // -1 is grey.
  saturation: f32,
  warmth: f32,
  vignette: f32,
}
@group(0) @binding(0) var<uniform> look: Look;
@group(0) @binding(1) var image: texture_2d<f32>;
@group(0) @binding(2) var glow: texture_2d<f32>;
@group(0) @binding(3) var blend: sampler;
@group(0) @binding(4) var result: texture_storage_2d<rgba8unorm, write>;

@compute @workgroup_size(8, 8)
fn grade(@builtin(global_invocation_id) id: vec3u) {
  let size = textureDimensions(image);
  if (any(id.xy >= size)) { return; }
  let centre = vec2f(id.xy) + 0.5;

  // 1. Bloom: the sampler stretches the small glow over the image.
  let in_glow = centre / vec2f(textureDimensions(glow) * 4);
  var colour = textureLoad(image, id.xy, 0).rgb;
  colour += look.bloom * textureSampleLevel(glow, blend, in_glow, 0).rgb;

  // 2. Light. The texels have a gamma of about 2.2.
  colour *= exp2(look.exposure / 2.2);
  colour = (colour - 0.5) * (1 + look.contrast) + 0.5;

  // 3. Colour.
  let grey = vec3f(dot(colour, vec3f(0.2126, 0.7152, 0.0722)));
  colour = mix(grey, colour, 1 + look.saturation);
  colour *= 1 + look.warmth * vec3f(0.2, 0.02, -0.2);

  // 4. Darker corners.
  colour *= 1 - look.vignette * smoothstep(0.25, 0.75, distance(centre / vec2f(size), vec2f(0.5)));
  textureStore(result, id.xy, vec4f(saturate(colour), 1));
}
