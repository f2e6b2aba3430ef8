// Finds the sum of the earlier tiles from what their workgroups publish, as they run. No GPU promises that those go on
// while this one waits. So after a short wait it adds up the missing tile itself, and cannot hang. This is the
// Decoupled Fallback of Smith, Levien and Owens.
//
// WGSL's atomics order nothing else, so a sum travels as two halves, each in one word with its own status.

// The number of tickets taken, and then two words for each tile. All begin as zero.
@group(0) @binding(1) var<storage, read_write> published: array<atomic<u32>>;

const MISSING = 0u;
const OWN_SUM = 1u;
const RUNNING_SUM = 2u;
const MOST_POLLS = 32u;

var<workgroup> announcement: u32;
var<workgroup> nearest_stop: atomic<u32>;
var<workgroup> sum_so_far: atomic<u32>;

// Tiles are taken in the order in which workgroups start, so each earlier tile is under way or done.
fn take_ticket(local: u32) -> u32 {
  if (local == 0u) { announcement = atomicAdd(&published[0], 1u); }
  return workgroupUniformLoad(&announcement);
}

fn publish(tile: u32, status: u32, sum: u32) {
  atomicStore(&published[2u * tile + 1u], (status << 16u) | (sum & 0xffffu));
  atomicStore(&published[2u * tile + 2u], (status << 16u) | (sum >> 16u));
}

// Gives a status and a sum.
fn poll(tile: u32) -> vec2u {
  for (var polls = 0u; polls < MOST_POLLS; polls++) {
    let low = atomicLoad(&published[2u * tile + 1u]);
    let high = atomicLoad(&published[2u * tile + 2u]);
    if (low >> 16u != MISSING && low >> 16u == high >> 16u) { return vec2u(low >> 16u, (high << 16u) | (low & 0xffffu)); }
  }
  return vec2u(MISSING, 0u);
}

fn look_back(tile: u32, own_sum: u32, local: u32) -> u32 {
  if (local == 0u) { publish(tile, OWN_SUM, own_sum); }
  for (var unseen = tile; unseen > 0u;) {
    // 1. Each thread polls one of the tiles that are not yet in the sum, the nearest first.
    var state = vec2u(OWN_SUM, 0u);
    if (local < unseen) { state = poll(unseen - 1u - local); }

    // 2. Find the nearest that has a running sum or is missing. The nearer it is, the greater its code.
    if (state.x != OWN_SUM) { atomicMax(&nearest_stop, ({{threads}}u - local) * 4u + state.x); }
    workgroupBarrier();
    if (local == 0u) { announcement = atomicExchange(&nearest_stop, 0u); }
    let code = workgroupUniformLoad(&announcement);
    let stop = {{threads}}u - code / 4u;

    // 3. Add the sums up to there. A running sum ends the search, and a missing tile is read from the input.
    var part = select(0u, state.y, local <= stop);
    if (code == 0u) {
      unseen -= min(unseen, {{threads}}u);
    } else if (code % 4u == RUNNING_SUM) {
      unseen = 0u;
    } else {
      unseen -= stop + 1u;
      for (var at = local; at < TILE; at += {{threads}}u) { part += load(unseen * TILE + at); }
    }
    if (part != 0u) { atomicAdd(&sum_so_far, part); }
  }
  workgroupBarrier();
  let earlier = atomicLoad(&sum_so_far);
  if (local == 0u) { publish(tile, RUNNING_SUM, earlier + own_sum); }
  return earlier;
}
