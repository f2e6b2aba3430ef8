// `$` becomes a prefix that the statements lack. Their names are private variables, so they may `return`.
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

// A thread takes up to four elements, and loads them all before it stores any. It alone writes each of its words.
@compute @workgroup_size(256)
fn $main(@builtin(workgroup_id) $group: vec3u, @builtin(local_invocation_index) $local: u32) {
  let $start = $group.x * $numbers[0].y;
  let $count = min($numbers[0].x - $start, $numbers[0].y);
  {{for 4}}
  let $at# = (#u / {{lanes}}u * 256u + $local) * {{lanes}}u + #u % {{lanes}}u;
  let $i# = $start + min($at#, $count - 1u);
  {{loads}}
  {{end}}
  {{words}}
  {{for 4}}
  if ($at# >= $count) { return; }
  {{inputs}}
  $statements($i#);
  {{stores}}
  {{end}}
}

fn $statements(i: u32) {{
