// Paints each new spectrum as a column of the history, which is a ring: the newest replaces the oldest.

struct Look {
  // The frequencies in each spectrum.
  bins: u32,
  // The history's column for the first spectrum.
  first: u32,
  // The bottom and top of the picture, counted in bins.
  low: f32,
  high: f32,
  is_logarithmic: u32,
  // How many decibels below full scale the darkest colour is.
  range: f32,
}
@group(0) @binding(0) var<uniform> look: Look;
@group(0) @binding(1) var<storage> spectra: array<vec2f>;
@group(0) @binding(2) var history: texture_storage_2d<rgba8unorm, write>;

// `height` goes from 0 at the bottom to 1 at the top.
fn bin_at(height: f32) -> f32 {
  if (look.is_logarithmic == 0) { return mix(look.low, look.high, height); }
  return look.low * pow(look.high / look.low, height);
}

// The sound has nothing above its last bin.
fn magnitude(spectrum: u32, bin: u32) -> f32 {
  if (bin >= look.bins) { return 0; }
  return length(spectra[spectrum * look.bins + bin]);
}

// From night through violet, red and amber to cream. Each step is lighter, so the order survives without colour.
fn colour_of(level: f32) -> vec3f {
  let steps = saturate(level * 4 - vec4f(0, 1, 2, 3));
  var colour = mix(vec3f(5, 10, 18), vec3f(70, 22, 120), steps.x);
  colour = mix(colour, vec3f(190, 55, 115), steps.y);
  colour = mix(colour, vec3f(250, 145, 70), steps.z);
  return mix(colour, vec3f(255, 250, 205), steps.w) / 255;
}

// The grid has a thread for each row of the history, and a row for each spectrum.
@compute @workgroup_size(64)
fn paint(@builtin(global_invocation_id) id: vec3u) {
  let size = textureDimensions(history);
  if (id.x >= size.y) { return; }

  // 1. Find the band of frequencies that this row stands for.
  let bottom = bin_at(f32(id.x) / f32(size.y));
  let top = bin_at(f32(id.x + 1) / f32(size.y));

  // 2. A narrow band lies between two bins. A wide one shows its strongest, so that no tone falls between rows.
  let middle = (bottom + top) / 2;
  var strongest = mix(magnitude(id.y, u32(middle)), magnitude(id.y, u32(middle) + 1), fract(middle));
  for (var bin = u32(ceil(bottom)); f32(bin) < top; bin++) {
    strongest = max(strongest, magnitude(id.y, bin));
  }

  // 3. Colour it by its decibels.
  let decibels = 6.0206 * log2(max(strongest, 1e-9));
  let at = vec2u((look.first + id.y) % size.x, size.y - 1 - id.x);
  textureStore(history, at, vec4f(colour_of(1 + decibels / look.range), 1));
}
