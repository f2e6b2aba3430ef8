// Turns a key of any dtype into an unsigned rank, so that a lower rank comes first. order.rs explains the fields.
struct Order { flip: u32, flip_if_negative: u32, infinity: u32, nan_rank: u32 }

fn rank_of(bits: u32) -> u32 {
  let rank = bits ^ p.order.flip ^ (u32(i32(bits) >> 31u) & p.order.flip_if_negative);
  return select(rank, p.order.nan_rank, (bits & 0x7fffffffu) > p.order.infinity);
}

// Undoes `rank_of`. A NaN comes back as a NaN, but not with its own bits.
fn key_of(rank: u32) -> u32 {
  let bits = rank ^ p.order.flip;
  return bits ^ (u32(i32(bits) >> 31u) & p.order.flip_if_negative);
}
