// What the matrix-vector kernels share. A team of SHARERS threads, SPACING apart, divides the k of the same outputs.
const THREADS = {{threads}}u;
const LANES = {{lanes}}u;

var<workgroup> team_sums: array<vec4<Sum>, THREADS>;

// Adds up a team's sums as a tree, which ends in its first thread.
fn team_total(own: vec4<Sum>, thread: u32) -> vec4<Sum> {
  var total = own;
  team_sums[thread] = total;
  for (var half = SHARERS / 2u; half > 0u; half /= 2u) {
    workgroupBarrier();
    if thread / SPACING % SHARERS < half {
      total += team_sums[thread + half * SPACING];
      team_sums[thread] = total;
    }
  }
  return total;
}

// Steps `k` to `k + 3` of the row of a, or column of b, that begins at `first`. Those from `k_end` on are zeros.
// `is_whole` promises that there are none such, and that an operand along k is aligned.
#for x in operands
  #if !x.is_quantized
    fn {{x}}_steps(first: u32, k: u32, k_end: u32, is_whole: bool) -> vec4<Sum> {
      #if x.is_along_k
        if is_whole { return {{x}}_quad({{x}}_fetch_aligned(first + k)); }
        return {{x}}_quad({{x}}_fetch_partial(first + k, i32(k_end - k)));
      #else
        let ks = k + vec4u(0, 1, 2, 3);
        let at = first + ks * {{x}}_step();
        let elements = vec4({{x}}_element(at.x), {{x}}_element(at.y), {{x}}_element(at.z), {{x}}_element(at.w));
        return select(vec4<Sum>(), elements, (ks < vec4(k_end)) | vec4(is_whole));
      #endif
    }

    fn {{x}}_has_whole_steps() -> bool { return !{{x.is_along_k}} || p.{{x}}_is_aligned != 0u; }
  #endif
#endfor
