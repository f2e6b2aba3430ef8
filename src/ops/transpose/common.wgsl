// What the two kernels of `transpose` share. Both buffers are bound as words, whatever they hold.
const PER_WORD = {{per_word}}u;
const BITS = 32u / PER_WORD;

struct Parameters {
  // Where x begins in its binding.
  first_word: u32,
  length: u32, rows: u32, columns: u32,
}

@group(0) @binding(0) var<uniform> p: Parameters;
@group(0) @binding(1) var<storage> x: array<u32>;
@group(0) @binding(2) var<storage, read_write> out: array<u32>;

fn element_at(index: u32) -> u32 {
  return extractBits(x[p.first_word + index / PER_WORD], index % PER_WORD * BITS, BITS);
}
