// A tile is put in order as tags: the digit in the high half of a word, and the key's place in the tile in the low.
//
// The threads form teams. A team has a run of the tile's keys, and a counter for each digit. A key claims its place by
// adding one to its counter. That is stable only if a team's threads are served in their order, which NVIDIA's GPUs do
// but nothing promises. So the tags are checked, and placed again by a slower rule if any is out of order.
const TEAM = 32u;
var<workgroup> counters: array<array<atomic<u32>, DIGITS>, {{teams}}>;

// The place in the tile of a thread's nth key. A team's threads take its keys in turn.
fn origin_of(local: u32, n: u32) -> u32 {
  return (local / TEAM * ITEMS + n) * TEAM + local % TEAM;
}

// Past the end of the input the digit is the greatest, so those tags stay last.
fn digit_at(key: u32, origin: u32, count: u32) -> u32 {
  return select(DIGITS - 1u, digit_of(key), origin < count);
}

// Once all places are claimed, each counter stands at the end of its run. So this goes through the keys backwards.
fn place_tags_again(local: u32, first_key: u32, count: u32) {
  let team = local / TEAM;
  for (var n = ITEMS; n > 0u; n--) {
    // 1. The threads show each other their digits.
    let origin = origin_of(local, n - 1u);
    let digit = digit_at(keys[first_key + min(origin, count - 1u)], origin, count);
    atomicStore(&exchange[local], digit);
    workgroupBarrier();

    // 2. Each steps back over its own key, and over those of its team's later threads that have the same digit.
    var place = atomicLoad(&counters[team][digit]);
    for (var other = local; other < (team + 1u) * TEAM; other++) {
      place -= u32(atomicLoad(&exchange[other]) == digit);
    }
    cells[place] = (digit << 16u) | origin;
    workgroupBarrier();
    atomicSub(&counters[team][digit], 1u);
  }
}
