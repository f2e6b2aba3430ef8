// The Gray-Scott model: two chemicals react and spread.
override SIZE: u32;
struct Rates { feed: f32, kill: f32 }
@group(0) @binding(0) var<uniform> rates: Rates;
@group(0) @binding(1) var<storage, read> now: array<vec2f>;
@group(0) @binding(2) var<storage, read_write> next: array<vec2f>;
@group(0) @binding(3) var<storage, read_write> pixels: array<u32>;

fn at(x: u32, y: u32) -> vec2f { return now[y % SIZE * SIZE + x % SIZE]; }

@compute @workgroup_size(8, 8)
fn react(@builtin(global_invocation_id) id: vec3u) {
  let x = id.x + SIZE;
  let y = id.y + SIZE;
  let c = at(x, y);
  let flow = at(x - 1, y) + at(x + 1, y) + at(x, y - 1) + at(x, y + 1) - 4 * c;
  let made = c.x * c.y * c.y;
  let lost = (rates.feed + rates.kill) * c.y;
  let change = vec2f(rates.feed * (1 - c.x) - made, made - lost);
  next[id.y * SIZE + id.x] = c + flow * vec2f(0.2, 0.1) + change;
}

@compute @workgroup_size(64)
fn paint(@builtin(global_invocation_id) id: vec3u) {
  let t = smoothstep(0.05, 0.4, now[id.x].y);
  pixels[id.x] = pack4x8unorm(vec4f(t * t * t, 0.06 + t * 0.9, 0.1 + sqrt(t), 1));
}
