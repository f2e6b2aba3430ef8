// The workgroups of a pass tell each other their counts through a table, which begins as zeros. Row 0 says where each
// digit begins in the output, and row n + 1 is that of tile n. The last row counts tickets. WGSL's atomics order
// nothing else, so a count shares its word with its status.
@group(0) @binding(3) var<storage, read_write> tables: array<atomic<u32>>;

const DIGITS = 256u;
// The tile's own keys with the digit.
const OWN_COUNT = 1u << 30u;
// The place in the output that follows those keys.
const END_PLACE = 2u << 30u;

fn passes() -> u32 {
  return firstLeadingBit(p.mask | 1u) / 8u + 1u;
}

// Where a digit's column begins. Each pass of each segment has a table of its own.
fn column_of(digit: u32, segment: u32, shift: u32) -> u32 {
  return (segment * passes() + shift / 8u) * p.table_rows * DIGITS + digit;
}
