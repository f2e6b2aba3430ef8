// Each token's row is the embedding of its word plus that of its position.

// A word and a position for each token.
@group(0) @binding(0) var<storage> tokens: array<vec2u>;
@group(0) @binding(1) var<storage> words: array<f32>;
@group(0) @binding(2) var<storage> positions: array<f32>;
@group(0) @binding(3) var<storage, read_write> x: array<f32>;

@compute @workgroup_size(THREADS)
fn embed(@builtin(global_invocation_id) id: vec3u) {
  let token = tokens[id.y];
  x[id.y * HIDDEN + id.x] = words[token.x * HIDDEN + id.x] + positions[token.y * HIDDEN + id.x];
}
