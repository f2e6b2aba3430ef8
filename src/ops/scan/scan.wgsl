// A workgroup scans one block, a tile at a time, starting from the sum of the totals of the blocks before it.
struct Parameters { length: u32, block: u32, blocks: u32, is_exclusive: u32 }

@group(0) @binding(0) var<uniform> p: Parameters;
@group(0) @binding(1) var<storage> totals: array<T>;
@group(0) @binding(2) var<storage, read_write> out: array<T>;
{{if {{variant}}}}
fn load(index: u32) -> T { return out[index]; }
{{end}}
{{if {{plain}}}}
@group(0) @binding(3) var<storage> x: array<T>;
fn load(index: u32) -> T { return x[index]; }
{{end}}

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
  take_place(local);
  // Last block first: it was summed last, and may still be in the cache.
  let block = p.blocks - 1u - group.x;
  var earlier = T();
  for (var other = thread; other < block; other += 256u) { earlier += totals[other]; }
  earlier = scan_threads(earlier).all;
  workgroupBarrier();

  var in_block = T();
  let end = min((block + 1u) * p.block, p.length);
  for (var start = block * p.block; start < end; start += TILE) {
    {{for {{items}}}}
    var loaded# = T();
    if (start + #u * 256u + local < end) { loaded# = load(start + #u * 256u + local); }
    {{end}}
    {{for {{items}}}}cells[cell_of(#u * 256u + local)] = bitcast<u32>(loaded#);{{end}}
    workgroupBarrier();
    var sum = T();
    {{for {{items}}}}
    let before# = sum;
    sum += bitcast<T>(cells[cell_of(thread * ITEMS + #u)]);
    let in_thread# = select(sum, before#, p.is_exclusive == 1u);
    {{end}}
    workgroupBarrier();
    let sums = scan_threads(sum);
    workgroupBarrier();
    let base = earlier + (in_block + sums.before);
    in_block += sums.all;
    {{for {{items}}}}cells[cell_of(thread * ITEMS + #u)] = bitcast<u32>(base + in_thread#);{{end}}
    workgroupBarrier();
    {{for {{items}}}}
    let at# = #u * 256u + local;
    if (start + at# < end) { out[start + at#] = bitcast<T>(cells[cell_of(at#)]); }
    {{end}}
  }
}
