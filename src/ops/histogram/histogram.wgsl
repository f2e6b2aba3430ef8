// Each workgroup takes tiles in turn. Where the bins fit, it gathers them in workgroup memory before it adds to the
// result.
#include "order.wgsl"
#include "count.wgsl"
#include "snippet.wgsl"

const TILE = 8u * {{threads}}u;
const NO_BIN = 0xffffffffu;

struct Search {
  // The ranks of the least and the greatest element in the range. `greatest_size` is the bits of the greatest
  // magnitude that a float in the range can have.
  first_rank: u32, last_rank: u32, greatest_size: u32,
  last_bin: u32,
  // An element's bin is within `margin` of `element * scale + shift`. Both are in units of 2^-fraction_bits bins.
  scale: f32, shift: f32, margin: i32, fraction_bits: u32,
}

struct Parameters {
  order: Order, search: Search,
  // Where the elements begin in their bindings.
  weights_start: u32, count_start: u32,
  length: u32, bins: u32,
  // How many copies of the bins there are in workgroup memory. Neighbouring threads use different ones.
  copies: u32,
  workgroups: u32,
  arguments: ArgumentWords,
}

@group(0) @binding(0) var<uniform> p: Parameters;
const COUNT_BINDING = 1;
@group(0) @binding(2) var<storage, read_write> totals: array<atomic<u32>>;
@group(0) @binding(3) var<storage> weights: array<u32>;
@group(0) @binding(4) var<storage> edge_ranks: array<u32>;
#if has_cells
  var<workgroup> cells: array<atomic<u32>, {{cells}}>;
#endif

// A bin's words lie `stride` apart, from `first` on.
#if is_exact
  #include "exact_sum.wgsl"
#else
  const BIN_WORDS = 1u;
  #for space in spaces
    fn add_weight_to_{{space}}(first: u32, stride: u32, weight: u32) { atomicAdd(&{{space}}[first], weight); }
  #endfor
#endif

#if has_range
  // Compares an element with the edges between its bounds, where -0 counts as 0.
  fn search_bin(bits: u32, bounds: vec2i) -> u32 {
    let rank = rank_of(select(bits, 0u, {{is_float}} & (bits == 0x80000000u)));
    var low = min(u32(max(bounds.x, 0)), p.search.last_bin);
    var high = min(u32(max(bounds.y, 0)), p.search.last_bin);
    while (low < high) {
      let middle = (low + high + 1u) / 2u;
      let is_reached = edge_ranks[middle] <= rank;
      low = select(low, middle, is_reached);
      high = select(middle - 1u, high, is_reached);
    }
    return select(low, NO_BIN, (rank < p.search.first_rank) | (rank > p.search.last_rank));
  }

  // Most elements lie well inside a bin, and for those arithmetic is enough.
  fn bin_of(element: {{result}}) -> u32 {
    let bits = bitcast<u32>(element);
    let guess = i32(f32(element) * p.search.scale + p.search.shift);
    let bounds = vec2(guess - p.search.margin, guess + p.search.margin) >> vec2(p.search.fraction_bits);
    let is_huge = {{is_float}} & ((bits & 0x7fffffffu) > p.search.greatest_size);
    var bin = u32(bounds.x);
    if (is_huge | (bounds.x != bounds.y) | (bin > p.search.last_bin)) { bin = search_bin(bits, bounds); }
    return bin;
  }
#else
  fn bin_of(element: {{result}}) -> u32 {
    #if is_float
      // Only the bits show for certain that it is zero, or from 1 up to 2³¹.
      let bits = bitcast<u32>(element);
      if (bits << 1u == 0u) { return 0u; }
      if (bits < 0x3f800000u || bits >= 0x4f000000u || floor(element) != element) { return NO_BIN; }
    #endif
    return select(NO_BIN, u32(element), u32(element) < p.bins);
  }
#endif

fn add_element(index: u32, bin: u32, local: u32) {
  if (bin == NO_BIN) { return; }
  #if has_weights
    let weight = weights[p.weights_start + index];
  #else
    let weight = 1u;
  #endif
  #if has_cells
    add_weight_to_cells(bin * BIN_WORDS * p.copies + (local & (p.copies - 1u)), p.copies, weight);
  #else
    add_weight_to_totals(bin * BIN_WORDS, 1u, weight);
  #endif
}

@compute @workgroup_size({{threads}})
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
  let end = taking_part(p.length);
  let tiles = end / TILE + min(end % TILE, 1u);
  if (group.x >= tiles) { return; }

  // 1. Add the elements to their bins, with eight loads in flight. A compiler would move a load into the only branch
  // that uses it, so bins are found for the places past the end too.
  for (var tile = group.x; tile < tiles; tile += p.workgroups) {
    #for n in 8
      let at{{n}} = tile * TILE + {{n}}u * {{threads}}u + local;
      let fetched{{n}} = fetch(min(at{{n}}, end - 1u));
    #endfor
    #for n in 8
      add_element(at{{n}}, select(NO_BIN, bin_of(evaluate(fetched{{n}})), at{{n}} < end), local);
    #endfor
  }

  #if has_cells
    // 2. Add the copies of each word to the result. The threads start at different copies, to avoid bank conflicts.
    workgroupBarrier();
    for (var word = local; word < p.bins * BIN_WORDS; word += {{threads}}u) {
      var sum = 0u;
      for (var copy = 0u; copy < p.copies; copy++) {
        let part = atomicLoad(&cells[word * p.copies + ((copy + local) & (p.copies - 1u))]);
        #if is_exact
          merge_word(word, part);
        #else
          sum += part;
        #endif
      }
      if (sum != 0u) { atomicAdd(&totals[word], sum); }
    }
  #endif
}
