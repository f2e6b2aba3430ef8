// f16 tiles go through workgroup memory into the hardware's matrix units, which sum in f32.
const SUBGROUPS_X = {{across}}u;
const SUBGROUPS = THREADS / 32u;
// The columns and rows of one subgroup.
const SHARE = vec2(COLUMNS / SUBGROUPS_X, ROWS / (SUBGROUPS / SUBGROUPS_X));
alias Left = subgroup_matrix_left<f16, 16, 16>;
alias Right = subgroup_matrix_right<f16, 16, 16>;
alias Sums = subgroup_matrix_result<f32, 16, 16>;

var<workgroup> a_tile: array<vec4<f16>, {{a_size}}>;
var<workgroup> b_tile: array<vec4<f16>, {{b_size}}>;
// A matrix's elements can be reached only through memory.
var<workgroup> results: array<f32, SUBGROUPS * 256u>;

fn store_results(group: vec3u, thread: u32, block: vec2u) {
  workgroupBarrier();
  for (var turn = 0u; turn < 8u / PER_WORD; turn++) {
    let at = (thread + turn * THREADS) * PER_WORD;
    let subgroup = vec2(at / 256u % SUBGROUPS_X, at / 256u / SUBGROUPS_X);
    let place = group.xy * vec2(COLUMNS, ROWS) + subgroup * SHARE + block * 16u + vec2(at % 16u, at / 16u % 16u);
    let index = group.z * p.stride_c + place.y * p.ldc + place.x;
    if place.y >= p.m { continue; }
    if p.beta == 0.0 && index % PER_WORD == 0u && place.x + PER_WORD <= p.n {
      overwrite_word(index, vec2(results[at], results[at + PER_WORD - 1u]));
    } else {
      for (var lane = 0u; lane < PER_WORD && place.x + lane < p.n; lane++) { store(index + lane, results[at + lane]); }
    }
  }
  workgroupBarrier();
}
