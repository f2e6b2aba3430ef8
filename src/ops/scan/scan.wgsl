// A workgroup scans one block, a tile at a time, starting from the sum of the totals of the blocks before it.
struct Parameters { length: u32, block: u32, blocks: u32, is_exclusive: u32 }
const SCAN_CELLS = TILE;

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
fn main(@builtin(workgroup_id) group: vec3u, {{thread_inputs}}) {
  {{thread_setup}}
  let block = p.blocks - 1u - group.x;
  let end = min((block + 1u) * p.block, p.length);
  var start = block * p.block;
  {{for {{items}}}}var next# = load(min(start + #u * 256u + local, end - 1u));{{end}}

  var earlier = T();
  for (var other = local; other < block; other += 256u) { earlier += totals[other]; }
  if (block > 0u) { earlier = scan_threads(local, earlier).all; }

  // Past the end, a tile repeats the last element. No sum that is stored includes those.
  for (var in_block = T(); start < end; start += TILE) {
    {{for {{items}}}}cells[#u * 256u + local] = bitcast<u32>(next#);{{end}}
    workgroupBarrier();
    if (start + TILE < end) {
      {{for {{items}}}}next# = load(min(start + TILE + #u * 256u + local, end - 1u));{{end}}
    }
    // ITEMS is odd, so these meet no bank conflict.
    var sum = T();
    {{for {{items}}}}
    let before# = sum;
    sum += bitcast<T>(cells[local * ITEMS + #u]);
    let in_thread# = select(sum, before#, p.is_exclusive == 1u);
    {{end}}
    let sums = scan_threads(local, sum);
    let base = earlier + (in_block + sums.before);
    in_block += sums.all;
    {{for {{items}}}}cells[local * ITEMS + #u] = bitcast<u32>(base + in_thread#);{{end}}
    workgroupBarrier();
    if (start + TILE <= end) {
      {{for {{items}}}}out[start + #u * 256u + local] = bitcast<T>(cells[#u * 256u + local]);{{end}}
    } else {
      for (var at = local; start + at < end; at += 256u) { out[start + at] = bitcast<T>(cells[at]); }
    }
  }
}
