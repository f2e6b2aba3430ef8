// Fills a range with its own first word.
@group(0) @binding(0) var<storage, read_write> words: array<u32>;

@compute @workgroup_size(128)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  let word = words[0];
  for (var i = id.x; i < arrayLength(&words); i += groups.x * 128u) {
    if i > 0u { words[i] = word; }
  }
}
