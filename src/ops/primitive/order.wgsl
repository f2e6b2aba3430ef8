// `p.order` holds the fields of `Order`, in their order.
fn rank_of(bits: u32) -> u32 {
  let rank = bits ^ p.order.x ^ (u32(i32(bits) >> 31u) & p.order.y);
  return select(rank, p.order.w, (bits & 0x7fffffffu) > p.order.z);
}
