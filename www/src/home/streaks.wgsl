// Draws each drop as a short line that fades along its path.

struct Look { scale: vec2f, brightness: f32, tail_seconds: f32 }
@group(0) @binding(0) var<uniform> look: Look;
@group(0) @binding(1) var<storage, read> drops: array<vec4f>;

struct Vertex { @builtin(position) position: vec4f, @location(0) colour: vec3f }

@vertex
fn place(@builtin(vertex_index) index: u32) -> Vertex {
  let drop = drops[index / 2];
  let tail = f32(index % 2);
  let speed = length(drop.zw);
  let water = mix(vec3f(0.08, 0.25, 1.0), vec3f(0.1, 0.85, 0.95), smoothstep(0.3, 0.7, speed));
  let colour = mix(water, vec3f(1.0, 0.72, 0.35), smoothstep(0.72, 1.0, speed));
  let position = (drop.xy - drop.zw * look.tail_seconds * tail) * look.scale;
  return Vertex(vec4f(position, 0, 1), colour * look.brightness * (1 - tail));
}

@fragment
fn shade(vertex: Vertex) -> @location(0) vec4f {
  return vec4f(vertex.colour, 0);
}
