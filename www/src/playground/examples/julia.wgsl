struct View { size: vec2u, c: vec2f }
@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var<storage, read_write> pixels: array<u32>;

@compute @workgroup_size(8, 8)
fn julia(@builtin(global_invocation_id) id: vec3u) {
  if (any(id.xy >= view.size)) { return; }
  var z = (vec2f(id.xy) * 2 - vec2f(view.size)) / f32(view.size.x) * 1.6;
  var steps = 0.0;
  for (; steps < 250 && dot(z, z) < 64; steps += 1) {
    z = vec2f(z.x * z.x - z.y * z.y, 2 * z.x * z.y) + view.c;
  }
  let t = max(steps + 3 - log2(log2(max(dot(z, z), 64))), 0) / 250;
  let colour = 1 - exp(-vec3f(5 * t * t, 4 * t, 7 * t + 0.05));
  pixels[id.y * view.size.x + id.x] = pack4x8unorm(vec4f(colour, 1));
}
