// Finds the sum of the earlier blocks from what their workgroups publish, as they run. No GPU promises that those go on
// while this one waits. So after a short wait it adds up the missing block itself, and cannot hang. This is the
// Decoupled Fallback of Smith, Levien and Owens.

// WGSL's atomics order nothing else, so a sum travels as two halves, each in one word with its own status. The padding
// keeps a block's writes from holding up those who poll its neighbours.
struct Notice { low: atomic<u32>, @size(28) high: atomic<u32> }
@group(0) @binding(3) var<storage, read_write> notices: array<Notice>;

const MISSING = 0u;
const OWN_SUM = 1u;
const RUNNING_SUM = 2u;
const MOST_POLLS = 64u;

var<workgroup> sum_so_far: atomic<u32>;

fn publish(block: u32, status: u32, sum: u32) {
  atomicStore(&notices[block].low, (status << 16u) | (sum & 0xffffu));
  atomicStore(&notices[block].high, (status << 16u) | (sum >> 16u));
}

// Gives a status and a sum.
fn poll(block: u32) -> vec2u {
  for (var polls = 0u; polls < MOST_POLLS; polls++) {
    let low = atomicLoad(&notices[block].low);
    let high = atomicLoad(&notices[block].high);
    if (low >> 16u != MISSING && low >> 16u == high >> 16u) {
      return vec2u(low >> 16u, (high << 16u) | (low & 0xffffu));
    }
  }
  return vec2u(MISSING, 0u);
}

fn look_back(block: u32, local: u32) -> u32 {
  for (var unseen = block; unseen > 0u;) {
    // 1. Each thread polls one of the blocks that are not yet in the sum, the nearest first.
    var state = vec2u(OWN_SUM, 0u);
    if (local < unseen) { state = poll(unseen - 1u - local); }

    // 2. Find the nearest that has a running sum or is missing. The nearer it is, the greater its code.
    let code = greatest_vote(local, select(0u, ({{threads}}u - local) * 4u + state.x, state.x != OWN_SUM));
    let stop = {{threads}}u - code / 4u;

    // 3. Add the sums up to there. A running sum ends the search, and a missing block is read from the input.
    var part = select(0u, state.y, local <= stop);
    if (code == 0u) {
      unseen -= min(unseen, {{threads}}u);
    } else if (code % 4u == RUNNING_SUM) {
      unseen = 0u;
    } else {
      unseen -= stop + 1u;
      for (var at = local; at < BLOCK; at += {{threads}}u) { part += x[p.x_start + unseen * BLOCK + at]; }
    }
    if (part != 0u) { atomicAdd(&sum_so_far, part); }
  }
  workgroupBarrier();
  return atomicLoad(&sum_so_far);
}
