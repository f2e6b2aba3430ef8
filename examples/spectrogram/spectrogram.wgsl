// The samples in a frame.
override FRAME: u32;
// The samples from one frame to the next.
override HOP: u32;

@group(0) @binding(0) var<storage> sound: array<f32>;
@group(0) @binding(1) var<storage> hann: array<f32>;
@group(0) @binding(2) var<storage, read_write> frames: array<f32>;
@group(0) @binding(3) var<storage> spectra: array<vec2f>;
@group(0) @binding(4) var picture: texture_storage_2d<rgba8unorm, write>;

// Copies each frame out of the sound, through the window.
@compute @workgroup_size(64)
fn cut(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= arrayLength(&frames)) { return; }
  let n = id.x % FRAME;
  frames[id.x] = hann[n] * sound[id.x / FRAME * HOP + n];
}

// Paints each frame's spectrum as a column, with the lowest frequency at the bottom.
@compute @workgroup_size(8, 8)
fn paint(@builtin(global_invocation_id) id: vec3u) {
  if (any(id.xy >= textureDimensions(picture))) { return; }
  let bins = FRAME / 2 + 1;
  // Through this window, a tone of amplitude 1 has a magnitude of a quarter of the frame's length.
  let amplitude = length(spectra[id.x * bins + bins - 1 - id.y]) / (f32(FRAME) / 4);
  // An amplitude of 1 is white, and one of 1/1024, which is 60 dB less, is black.
  let level = saturate(1 + log2(max(amplitude, 1e-9)) / 10);
  textureStore(picture, id.xy, vec4(level, level * level, level * level * level, 1));
}
