// The next tiles are on their way into registers while these are multiplied.
var k = k_start;
var turn = 0u;
loop {
  {{stash}}
  workgroupBarrier();
  if k < k_last {
    {{fetch}}
  }
  {{multiply}}
  // With two stages, the next tiles go beside those that other threads may still be reading.
  if STAGES == 1u { workgroupBarrier(); }
  if k >= k_last { break; }
  k += DEPTH;
  turn++;
}
