@group(0) @binding(0) var<storage, read_write> bins: array<atomic<u32>>;

fn hash(seed: u32) -> u32 {
  let state = seed * 747796405 + 2891336453;
  let word = ((state >> ((state >> 28) + 4)) ^ state) * 277803737;
  return (word >> 22) ^ word;
}

// Each thread throws 16 dice, and counts their sum.
@compute @workgroup_size(64)
fn roll(@builtin(global_invocation_id) id: vec3u) {
  var sum = 0u;
  for (var die = 0u; die < 16; die++) {
    sum += hash(id.x * 16 + die) % 6 + 1;
  }
  atomicAdd(&bins[sum], 1);
}
