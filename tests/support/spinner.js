// A tunable whose configurations differ in speed and in how right they are.

/** Stored tuning in tests/fixtures holds a hash of this text. */
export const SPIN = `
struct Settings { spins: u32, gain: f32, never: u32 }
@group(0) @binding(0) var<uniform> settings: Settings;
@group(0) @binding(1) var<storage, read> x: array<f32>;
@group(0) @binding(2) var<storage, read_write> y: array<f32>;
@compute @workgroup_size(64) fn spin(@builtin(global_invocation_id) id: vec3u) {
  var junk = id.x;
  for (var i = 0u; i < settings.spins; i++) { junk = (junk * junk + i) | 1u; }
  if id.x < arrayLength(&y) && junk != settings.never { y[id.x] = settings.gain * x[id.x]; }
}`;

export const SLOW = { spins: 60_000 };
export const FAST = { spins: 3000 };

/** y = gain · x, after some idle work. */
export function spin(gpu, { spins = 0, gain = 2, wgsl = SPIN }, { x, y }) {
  gpu.kernel(wgsl).launch({ settings: { spins, gain, never: 0xffff_fffe }, x, y }, { threads: y.length });
}

/** Its `run` returns the configuration that ran. `change` alters one without altering its description. */
export function spinner(gpu, { configs = [SLOW, FAST], change = (config) => config, ...spec } = {}) {
  const run = (config, args) => (spin(gpu, change(config), args), config);
  return gpu.tunable({ name: "spinner", configs, run, ...spec });
}

export const spinnerArgs = (gpu) => ({ x: gpu.from([1, 2, 3]), y: gpu.zeros("f32", 3) });
