// The whole sort in one workgroup, in place: the low halves of the ranks, then the high.
@group(0) @binding(1) var<storage, read_write> keys: array<u32>;
@group(0) @binding(2) var<storage, read_write> values: array<u32>;

@compute @workgroup_size(256)
fn main({{thread_inputs}}) {
  {{thread_setup}}
  let last = p.length - 1u;
  for (var half = 0u; half < 32u; half += 16u) {
    {{for {{items}}}}
    let at# = #u * 256u + local;
    let origin# = select(at#, cells[cell_of(at#)] & 0xffffu, half > 0u);
    let key# = keys[min(origin#, last)];
    {{end}}
    {{for {{items}}}}cells[cell_of(at#)] = tag_of(rank_of(key#) >> half, origin#, p.length);{{end}}
    workgroupBarrier();
    for (var shift = 16u; shift < 32u; shift += 4u) { sort_tags(local, shift); }
  }
  {{for {{items}}}}
  let at# = #u * 256u + local;
  let origin# = min(cells[cell_of(at#)] & 0xffffu, last);
  let key# = keys[origin#];
  {{if {{variant}}}}let value# = values[origin#];{{end}}
  {{end}}
  storageBarrier();
  {{for {{items}}}}
  if (at# <= last) {
    keys[at#] = key#;
    {{if {{variant}}}}values[at#] = value#;{{end}}
  }
  {{end}}
}
