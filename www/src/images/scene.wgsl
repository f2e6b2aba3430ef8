// A lake at dusk. It has soft gradients, hard outlines and small bright lights, so that each pass has work to show.

// In seconds.
@group(0) @binding(0) var<uniform> time: f32;
@group(0) @binding(1) var scene: texture_storage_2d<rgba8unorm, write>;

// A number from 0 to 1 for each cell. Integers give the same one on every device, which a large sine would not.
fn chance(cell: vec2f) -> f32 {
  let place = bitcast<vec2u>(vec2i(cell));
  var bits = (place.x * 0x9e3779b1u) ^ (place.y * 0x85ebca6bu);
  bits = (bits ^ (bits >> 15)) * 0x2c1b3c6du;
  return f32((bits ^ (bits >> 13)) & 0xffffu) / 65535;
}

// How much of a pixel lies inside a shape, from how far inside its centre is.
fn cover(inside: f32, pixel: f32) -> f32 {
  return saturate(inside / pixel + 0.5);
}

// The height of a range of mountains, from 0 to 1: four zigzags, each finer than the last.
fn ridge(x: f32) -> f32 {
  let zigzags = abs(fract(x * vec4f(1, 2.3, 5.9, 14.7) + vec4f(0, 0.3, 0.7, 0.1)) * 2 - 1);
  return dot(zigzags, vec4f(0.55, 0.28, 0.12, 0.05));
}

// All that is above the water. The horizon is at y = 0, and the picture is one unit high.
fn above(at: vec2f, pixel: f32) -> vec3f {
  // 1. The sky fades from amber through rose to night.
  var colour = mix(vec3f(0.93, 0.56, 0.3), vec3f(0.6, 0.27, 0.42), smoothstep(0.02, 0.3, at.y));
  colour = mix(colour, vec3f(0.07, 0.1, 0.27), smoothstep(0.18, 0.66, at.y));

  // 2. The sun, with a faint halo.
  let to_sun = distance(at, vec2f(0.16, 0.2 + 0.03 * sin(time * 0.2)));
  colour += vec3f(0.3, 0.17, 0.05) * exp(-7 * to_sun);
  colour = mix(colour, vec3f(1, 0.95, 0.78), cover(0.085 - to_sun, pixel));

  // 3. Three ranges of mountains, of which the nearer are darker and drift faster. They part around the sun.
  let valley = 0.35 + 0.65 * smoothstep(0.0, 0.7, abs(at.x - 0.16));
  for (var near = 0.0; near < 3; near += 1) {
    let outline = ridge(at.x * (1.1 + 0.3 * near) + near * 3.7 + time * 0.008 * (1 + near));
    let height = (0.35 + 0.65 * outline) * (0.36 - 0.1 * near) * valley;
    let rock = mix(vec3f(0.43, 0.22, 0.39), vec3f(0.07, 0.07, 0.17), near / 2);
    let mist = vec3f(0.16, 0.07, 0.04) * saturate(1 - at.y / height);
    colour = mix(colour, rock + mist, cover(height - at.y, pixel));
  }

  // 4. Lanterns rise in two layers. Each stays within one cell of a grid, so a pixel looks at one a layer.
  for (var layer = 0.0; layer < 2; layer += 1) {
    let cells = 11 - 5.5 * layer;
    let grid = at * cells + vec2f(layer * 17, -time * 0.16);
    let luck = chance(floor(grid));
    let centre = 0.5 + 0.3 * sin(luck * vec2f(90, 57) + vec2f(time * 0.5, 0));
    let offset = (fract(grid) - centre) * vec2f(1, 0.75);
    let light = cover((0.05 - length(offset)) / cells, pixel) * step(luck, 0.36) * smoothstep(0.0, 0.06, at.y);
    colour = mix(colour, vec3f(1, 0.72 + 0.6 * luck, 0.42 + luck), light);
  }
  return colour;
}

@compute @workgroup_size(8, 8)
fn paint(@builtin(global_invocation_id) id: vec3u) {
  let size = textureDimensions(scene);
  if (any(id.xy >= size)) { return; }
  let pixel = 1 / f32(size.y);
  let at = (vec2f(id.xy) + 0.5 - vec2f(size) * vec2f(0.5, 0.66)) * vec2f(pixel, -pixel);

  // The water mirrors what is above it, darker, and bent by ripples that grow towards the viewer.
  let depth = max(-at.y, 0);
  let phase = 9 / (depth + 0.16);
  let ripple = sin(phase * 2.3 + time * 1.5 + sin(at.x * 7)) + 0.6 * sin(phase * 3.7 - time + at.x * 11);
  let seen = vec2f(at.x, abs(at.y)) + ripple * depth * vec2f(0.06, 0.035);
  let water = select(vec3f(1), vec3f(0.8, 0.82, 0.92) - depth * 0.6, at.y < 0);
  textureStore(scene, id.xy, vec4f(above(seen, pixel) * water, 1));
}
