// Turns a count of threads into the workgroups of the dispatches that run them. A grid with more workgroups than
// one dispatch may have takes several, which are its parts. Those beyond the count get no workgroups.

const WORKGROUP_SIZE = 32u;

struct Counting {
  // The place of the count in `count`, whose binding had to begin at an aligned offset.
  count_place: u32,
  max_threads: u32,
  threads_per_workgroup: u32,
  workgroups_per_part: u32,
  part_count: u32,
  // The distance between two parts in `parts`.
  part_stride: u32,
}
@group(0) @binding(0) var<uniform> counting: Counting;
@group(0) @binding(1) var<storage, read> count: array<u32>;
// For each part: its first workgroup, the workgroups of the whole grid, and its own.
@group(0) @binding(2) var<storage, read_write> parts: array<vec4u>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(local_invocation_index) thread: u32) {
  // 1. The whole grid. Rounding up by an addition could overflow.
  let threads = min(count[counting.count_place], counting.max_threads);
  let total = threads / counting.threads_per_workgroup + min(threads % counting.threads_per_workgroup, 1u);

  // 2. Each part's share of it.
  for (var part = thread; part < counting.part_count; part += WORKGROUP_SIZE) {
    let first = part * counting.workgroups_per_part;
    let own = min(total - min(first, total), counting.workgroups_per_part);
    let place = part * counting.part_stride;
    parts[place] = vec4u(first, 0u, 0u, 0u);
    parts[place + 1u] = vec4u(total, 1u, 1u, 0u);
    parts[place + 2u] = vec4u(own, 1u, 1u, 0u);
  }
}
