// Lets a whole workgroup take one branch, on what any of its threads has found.
var<workgroup> ballot_box: atomic<u32>;
var<workgroup> outcome: u32;

// The greatest of the threads' votes. It is also a barrier.
fn greatest_vote(local: u32, vote: u32) -> u32 {
  if (vote > 0u) { atomicMax(&ballot_box, vote); }
  workgroupBarrier();
  if (local == 0u) { outcome = atomicExchange(&ballot_box, 0u); }
  return workgroupUniformLoad(&outcome);
}
