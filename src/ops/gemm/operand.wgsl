// One buffer under two types, so that alignment is a branch and not another kernel.
@group(0) @binding({{binding}}) var<storage, read> {{x}}: array<{{word}}>;
@group(0) @binding({{binding}} + 1) var<storage, read> {{x}}_quads: array<{{quad_word}}>;

fn {{x}}_element(index: u32) -> Element {
  let word = {{x}}[min(index / {{per_word}}, arrayLength(&{{x}}) - 1u)];
  return {{element}};
}

fn {{x}}_quad(index: u32) -> Quad {
  let words = {{x}}_quads[index];
  return {{quad}};
}

fn {{x}}_elements(at: vec4u) -> vec4<Element> {
  return vec4({{x}}_element(at.x), {{x}}_element(at.y), {{x}}_element(at.z), {{x}}_element(at.w));
}

fn {{x}}_four(first: u32) -> Quad {
  return to_quad({{x}}_elements(first + vec4u(0, 1, 2, 3)));
}

// Four elements from `first`, of which `count` exist. Those past it are zeros.
fn {{x}}_some(first: u32, count: i32) -> Quad {
  return to_quad(select(vec4<Element>(), {{x}}_elements(first + vec4u(0, 1, 2, 3)), vec4i(0, 1, 2, 3) < vec4i(count)));
}
