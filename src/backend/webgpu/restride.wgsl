// Copies rows of bytes to where they lie at another stride. The bytes between the rows become zeros.

struct Strides { rows: u32, row_bytes: u32, from_stride: u32, to_stride: u32 }
@group(0) @binding(0) var<storage, read_write> words: array<u32>;
@group(0) @binding(1) var<storage, read> source: array<u32>;
@group(0) @binding(2) var<uniform> strides: Strides;

fn byte_for(place: u32) -> u32 {
  let row = place / strides.to_stride;
  let column = place % strides.to_stride;
  if row >= strides.rows || column >= strides.row_bytes { return 0u; }
  let at = row * strides.from_stride + column;
  return extractBits(source[at / 4u], at % 4u * 8u, 8u);
}

@compute @workgroup_size(128)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  for (var i = id.x; i < arrayLength(&words); i += groups.x * 128u) {
    let first = 4u * i;
    words[i] = byte_for(first) | (byte_for(first + 1u) << 8u) | (byte_for(first + 2u) << 16u) |
      (byte_for(first + 3u) << 24u);
  }
}
