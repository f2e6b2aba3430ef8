// One buffer under two types, so that alignment is a branch and not another kernel.
@group(0) @binding({{binding}}) var<storage, read> {{x}}: array<{{word}}>;
@group(0) @binding({{binding}} + 1) var<storage, read> {{x}}_quads: array<{{quad_word}}>;

fn {{x}}_element(index: u32) -> f32 {
  return {{element}};
}

fn {{x}}_quad(index: u32) -> vec4f {
  let words = {{x}}_quads[index];
  return {{quad}};
}

// Four elements from `first`, of which `count` exist. Those past it are zeros.
fn {{x}}_some(first: u32, count: i32) -> vec4f {
  if count <= 0 { return vec4f(); }
  let at = first + min(vec4u(0, 1, 2, 3), vec4u(u32(count) - 1u));
  let elements = vec4f({{x}}_element(at.x), {{x}}_element(at.y), {{x}}_element(at.z), {{x}}_element(at.w));
  return select(vec4f(), elements, vec4i(0, 1, 2, 3) < vec4i(count));
}
