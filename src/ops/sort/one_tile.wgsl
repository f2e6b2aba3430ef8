// The whole sort in one launch, for segments that fit a tile. A workgroup takes as many of them as fit.
#include "common.wgsl"
#include "tags.wgsl"

#if is_in_place
  @group(0) @binding(1) var<storage, read_write> keys: array<u32>;
#else
  @group(0) @binding(1) var<storage> keys: array<u32>;
#endif
@group(0) @binding(6) var<storage, read_write> values: array<u32>;

// How many bits it takes to write a number.
fn width_of(number: u32) -> u32 {
  return 32u - countLeadingZeros(number);
}

@compute @workgroup_size({{threads}})
fn main(
  @builtin(workgroup_id) group: vec3u,
#if in_subgroups
  @builtin(subgroup_id) subgroup: u32, @builtin(num_subgroups) subgroups: u32, @builtin(subgroup_invocation_id) id: u32,
) {
  let local = number_threads(subgroup, subgroups, id);
#else
  @builtin(local_invocation_index) local: u32,
) {
#endif
  // 1. Find the workgroup's segments.
  let segments = TILE / p.segment;
  let start = group.x * segments * p.segment;
  let count = min(segments * p.segment, taking_part(p.length) - start);
  if (count == 0u) { return; }
  let last = count - 1u;
  let first_key = p.keys_start + start;

  // 2. Sort tags by the low halves of the keys' ranks. Then tag the keys anew, in that order, and sort by the high
  // halves. Last, sort by the numbers of the segments, which brings each key back into its own.
  let widths = vec3u(width_of(p.mask & 0xffffu), width_of(p.mask >> 16u), width_of(last / p.segment));
  for (var stage = 0u; stage < 3u; stage++) {
    if (stage > 0u && widths[stage] == 0u) { continue; }
    #for n in items
      let at{{n}} = {{n}}u * {{threads}}u + local;
      let origin{{n}} = select(at{{n}}, cells[cell_of(at{{n}})] & 0xffffu, stage > 0u);
      let key{{n}} = keys[first_key + min(origin{{n}}, last)];
    #endfor
    #for n in items
      var digits{{n}} = (rank_of(key{{n}}) & p.mask) >> (stage % 2u * 16u);
      if (stage == 2u) { digits{{n}} = origin{{n}} / p.segment; }
      cells[cell_of(at{{n}})] = tag_of(digits{{n}}, origin{{n}}, count);
    #endfor
    workgroupBarrier();
    for (var shift = 0u; shift < widths[stage]; shift += 4u) { sort_tags(local, 16u + shift); }
  }

  // 3. Fetch what belongs at each place. The barrier holds back every store until all threads have done so.
  let first_value = p.sorted_values_start + start;
  #for n in items
    let at{{n}} = {{n}}u * {{threads}}u + local;
    let origin{{n}} = min(cells[cell_of(at{{n}})] & 0xffffu, last);
    #if is_in_place
      let key{{n}} = keys[first_key + origin{{n}}];
      #if has_values
        let value{{n}} = values[first_value + origin{{n}}];
      #endif
    #else
      let value{{n}} = origin{{n}} % p.segment;
    #endif
  #endfor
  storageBarrier();

  // 4. Store it there.
  #for n in items
    if (at{{n}} <= last) {
      #if is_in_place
        keys[first_key + at{{n}}] = key{{n}};
      #endif
      #if has_values
        values[first_value + at{{n}}] = value{{n}};
      #endif
    }
  #endfor
}
