// A workgroup multiplies a tile through workgroup memory, and each thread keeps a block of sums in registers.
// Rows and columns past the edge repeat valid ones and are never stored, so only the end of k needs a guard.
const ROWS = {{rows}}u;
const COLUMNS = {{columns}}u;
const DEPTH = {{depth}}u;
const THREADS_X = {{threads_x}}u;
const THREADS_Y = {{threads_y}}u;
// Neighbouring threads cover a block this wide, so that they share what they read of both tiles.
const LANES_X = {{lanes_x}}u;
const STAGES = {{stages}}u;

var<workgroup> a_tile: array<array<vec4f, {{a_size}}>, STAGES>;
var<workgroup> b_tile: array<array<vec4f, {{b_size}}>, STAGES>;

@compute @workgroup_size(THREADS_X * THREADS_Y)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  let x = thread % LANES_X + thread / (LANES_X * THREADS_Y) * LANES_X;
  let y = thread / LANES_X % THREADS_Y;
  let batch = group.z / p.splits;
  let k_start = group.z % p.splits * p.split_depth;
  let k_end = min(k_start + p.split_depth, p.k);
{{declare}}

  // The next tile is on its way into registers while this one is multiplied.
  var k = k_start;
{{fetch}}
  var stage = 0u;
  while k < k_end {
{{stash}}
    workgroupBarrier();
    k += DEPTH;
    if k < k_end {
{{fetch}}
    }
{{multiply}}
    if STAGES == 1u { workgroupBarrier(); } else { stage = 1u - stage; }
  }

  let c_start = group.z * p.stride_c;
{{store}}
}
