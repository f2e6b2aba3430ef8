struct Frame { pointer: vec2f, time: f32, dt: f32 }
@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var<storage, read_write> drops: array<vec4f>;

@compute @workgroup_size(64)
fn swirl(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= arrayLength(&drops)) { return; }
  var drop = drops[id.x]; // xy: position, zw: velocity
  let orbit = 0.08 + f32(id.x % 997) / 900;
  // Drops would end in clumps, so each starts anew every 4 s.
  let age = fract(frame.time / 4 + f32(id.x % 1009) / 1009) * 4;
  if (age < frame.dt) {
    let angle = f32(id.x % 4181) * 2.4;
    let place = vec2f(cos(angle), sin(angle)) * orbit;
    drop = vec4f(frame.pointer + place, 0, 0);
  }
  let to = frame.pointer - drop.xy;
  let way = to / (length(to) + 0.02);
  let spin = vec2f(way.y, -way.x) * (0.5 + f32(id.x % 251) / 1000);
  let pull = way * (length(to) - orbit) + spin;
  let wave = sin(drop.yx * 5 + frame.time * vec2f(0.7, -0.5)) * 0.3;
  let velocity = mix(drop.zw, pull + wave, frame.dt * 4);
  drops[id.x] = vec4f(drop.xy + velocity * frame.dt, velocity);
}
