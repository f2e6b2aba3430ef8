struct Particle { position: vec2f, velocity: vec2f }

struct Step {
  attractor: vec2f, // The point that the particles fall towards.
  seconds: f32, // How much time passes.
}

@group(0) @binding(0) var<uniform> step: Step;
@group(0) @binding(1) var<storage, read_write> particles: array<Particle>;

@compute @workgroup_size(64)
fn move_particles(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= arrayLength(&particles)) { return; }
  let particle = &particles[id.x];
  let toward = step.attractor - (*particle).position;
  (*particle).velocity += step.seconds * 0.3 * toward / (dot(toward, toward) + 0.05);
  (*particle).position += step.seconds * (*particle).velocity;
}
