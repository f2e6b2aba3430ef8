// The whole sort in one workgroup, in place, for keys that fit one tile.
#include "common.wgsl"
#include "tags.wgsl"

@group(0) @binding(1) var<storage, read_write> keys: array<u32>;
@group(0) @binding(2) var<storage, read_write> values: array<u32>;

@compute @workgroup_size({{threads}})
fn main(
#if in_subgroups
  @builtin(subgroup_id) subgroup: u32, @builtin(num_subgroups) subgroups: u32, @builtin(subgroup_invocation_id) id: u32,
) {
  let local = number_threads(subgroup, subgroups, id);
#else
  @builtin(local_invocation_index) local: u32,
) {
#endif
  // 1. Sort tags by the low halves of the keys' ranks. Then tag the keys anew, in that order, and sort by the high.
  let last = p.length - 1u;
  for (var half = 0u; half < 32u; half += 16u) {
    #for n in items
      let at{{n}} = {{n}}u * {{threads}}u + local;
      let origin{{n}} = select(at{{n}}, cells[cell_of(at{{n}})] & 0xffffu, half > 0u);
      let key{{n}} = keys[p.keys_start + min(origin{{n}}, last)];
    #endfor
    #for n in items
      cells[cell_of(at{{n}})] = tag_of(rank_of(key{{n}}) >> half, origin{{n}}, p.length);
    #endfor
    workgroupBarrier();
    for (var shift = 16u; shift < 32u; shift += 4u) { sort_tags(local, shift); }
  }

  // 2. Fetch what belongs at each place. The barrier holds back every store until all threads have done so.
  #for n in items
    let at{{n}} = {{n}}u * {{threads}}u + local;
    let origin{{n}} = min(cells[cell_of(at{{n}})] & 0xffffu, last);
    let key{{n}} = keys[p.keys_start + origin{{n}}];
    #if has_values
      let value{{n}} = values[p.values_start + origin{{n}}];
    #endif
  #endfor
  storageBarrier();

  // 3. Store it there.
  #for n in items
    if (at{{n}} <= last) {
      keys[p.keys_start + at{{n}}] = key{{n}};
      #if has_values
        values[p.values_start + at{{n}}] = value{{n}};
      #endif
    }
  #endfor
}
