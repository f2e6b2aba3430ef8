// How many of `most` leading elements take part. The kernel declares COUNT_BINDING, and has `count_start` among its
// parameters.
#if has_count
  @group(0) @binding(COUNT_BINDING) var<storage> given_count: array<u32>;
  fn taking_part(most: u32) -> u32 { return min(given_count[p.count_start], most); }
#else
  fn taking_part(most: u32) -> u32 { return most; }
#endif
