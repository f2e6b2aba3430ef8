// `$` becomes a prefix that is particular to the statements. Their names are private variables, so they may `return`.
@group(0) @binding(0) var<uniform> $numbers: array<vec4u, {{quads}}>;
{{declarations}}

fn $from_f16(half: u32) -> u32 {
  let size = half & 0x7fffu;
  let normal = (size << 13u) + select(0x38000000u, 0x70000000u, size >= 0x7c00u);
  return ((half & 0x8000u) << 16u) | select(normal, bitcast<u32>(f32(size) * 0x1p-24f), size < 0x400u);
}

// To nearest, ties to even. `pack2x16float` promises neither that nor infinities.
fn $to_f16(bits: u32) -> u32 {
  let size = bits & 0x7fffffffu;
  var half = min((size - 0x37fff001u + ((size >> 13u) & 1u)) >> 13u, 0x7c00u);
  half = select(half, bitcast<u32>(bitcast<f32>(size) + 0.5) - 0x3f000000u, size < 0x38800000u);
  half = select(half, max((size >> 13u) & 0x7fffu, 0x7c01u), size > 0x7f800000u);
  return ((bits >> 16u) & 0x8000u) | half;
}

// A thread takes a few runs of elements, each of which fills whole words. It loads them all before it stores any.
@compute @workgroup_size(256)
fn $main(@builtin(workgroup_id) $group: vec3u, @builtin(local_invocation_index) $local: u32) {
  const $RUN = {{lanes}}u;
  let $start = $group.x * $numbers[0].y;
  let $count = min($numbers[0].x - $start, $numbers[0].y);
  let $last = $start + $count - 1u;
  {{for {{items}}}}
  let $run# = $start / $RUN + #u / $RUN * 256u + $local;
  let $at# = (#u / $RUN * 256u + $local) * $RUN + #u % $RUN;
  {{loads}}
  {{end}}
  {{words}}
  {{for {{items}}}}
  if ($at# >= $count) { return; }
  {{inputs}}
  $statements($start + $at#);
  {{stores}}
  {{end}}
}

fn $statements(i: u32) {{
