// Each thread gathers one word of the result. It suits any shape, and relies on the cache for its scattered reads.
#include "common.wgsl"

@compute @workgroup_size({{threads}})
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x > (p.length - 1u) / PER_WORD) { return; }
  var word = 0u;
  for (var lane = 0u; lane < min(PER_WORD, p.length - id.x * PER_WORD); lane++) {
    let index = id.x * PER_WORD + lane;
    let place = index % (p.rows * p.columns);
    word |= element_at(index - place + place % p.rows * p.columns + place / p.rows) << (lane * BITS);
  }
  out[id.x] = word;
}
