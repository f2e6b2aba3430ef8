// Finds the strongest frequency of one spectrum. Between these two kernels, the built-in `reduce` finds the top bin.

struct Search {
  // Where the spectrum begins in `spectra`, and how many bins it has.
  start: u32,
  bins: u32,
  // Only the bins that the picture shows take part.
  lowest: u32,
  highest: u32,
}
@group(0) @binding(0) var<uniform> search: Search;
@group(0) @binding(1) var<storage> spectra: array<vec2f>;
@group(0) @binding(2) var<storage, read_write> levels: array<f32>;
@group(0) @binding(3) var<storage> top: u32;
// Its place, in bins and fractions of one, and its decibels.
@group(0) @binding(4) var<storage, read_write> peak: vec2f;

fn decibels(bin: u32) -> f32 {
  return 6.0206 * log2(max(length(spectra[search.start + bin]), 1e-9));
}

// 1. List each bin's level.
@compute @workgroup_size(64)
fn measure(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= search.bins) { return; }
  levels[id.x] = select(-1000, decibels(id.x), id.x >= search.lowest && id.x <= search.highest);
}

// 2. A tone mostly lies between two bins. A parabola through the top bin and its neighbours says where.
@compute @workgroup_size(1)
fn refine() {
  let below = decibels(max(top, 1) - 1);
  let here = decibels(top);
  let above = decibels(min(top + 1, search.bins - 1));
  let bend = min(below - 2 * here + above, -1e-6);
  let shift = clamp((below - above) / (2 * bend), -0.5, 0.5);
  peak = vec2f(f32(top) + shift, here + (above - below) * shift / 4);
}
