// A workgroup computes one tile of c, through tiles of a and b in workgroup memory. Rows and columns past the edge
// repeat valid ones and are never stored. The last step of k may be partial, so it is taken first, and then the loop
// needs no guard at all.
const ROWS = {{rows}}u;
const COLUMNS = {{columns}}u;
const DEPTH = {{depth}}u;
const THREADS = {{threads}}u;
const STAGES = {{stages}}u;
{{declarations}}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32, {{more_builtins}}) {
  let batch = group.z / p.splits;
  let k_start = group.z % p.splits * p.split_depth;
  let k_end = min(k_start + p.split_depth, p.k);
  let k_last = (max(k_end, 1u) - 1u) / DEPTH * DEPTH;
  {{setup}}
  {{fetch_last}}
  {{loops}}
  {{store}}
}
