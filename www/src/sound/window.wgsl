// Cuts a frame out of the sound for each new column. Frames lie one after another, as a batched FFT takes them.

struct Framing {
  // The samples in a frame.
  size: u32,
  // The samples from one frame to the next.
  hop: u32,
}
@group(0) @binding(0) var<uniform> framing: Framing;
@group(0) @binding(1) var<storage> samples: array<f32>;
@group(0) @binding(2) var<storage, read_write> frames: array<f32>;

const PI = 3.14159265;

// The grid has a thread for each sample of a frame, and a row for each frame.
@compute @workgroup_size(64)
fn cut(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= framing.size) { return; }

  // 1. Hann's window fades the frame in and out, so that its ends do not smear a tone over all frequencies.
  // The angle stays within half a turn of zero, where WGSL promises the accuracy of a cosine.
  let hann = 0.5 + 0.5 * cos(PI * (2 * f32(id.x) / f32(framing.size) - 1));

  // 2. The scale makes a sine wave of amplitude 1 come out of the FFT with a magnitude of 1.
  let scale = 4 / f32(framing.size);
  frames[id.y * framing.size + id.x] = samples[id.y * framing.hop + id.x] * hann * scale;
}
