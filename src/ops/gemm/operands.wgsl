// How a and b are read. A quad is four neighbouring elements.
#if keeps_half_bits
  alias Element = u32;
  alias Quad = vec2u;
  fn to_quad(bits: vec4u) -> Quad { return bits.xz | (bits.yw << vec2(16u)); }
#else
  alias Element = f32;
  alias Quad = vec4f;
  fn to_quad(elements: vec4f) -> Quad { return elements; }
#endif

#for x in operands
  // Each is bound twice, as elements and as quads, so that alignment is a branch and not another kernel. Threads at
  // an edge read past the end, and ignore what they get.
  #if x.is_half
    @group(0) @binding({{x.binding}}) var<storage> {{x}}: array<u32>;
    @group(0) @binding({{x.binding}} + 1) var<storage> {{x}}_quads: array<vec2u>;

    fn {{x}}_element(index: u32) -> Element {
      let bits = extractBits({{x}}[min(index / 2u, arrayLength(&{{x}}) - 1u)], index % 2u * 16u, 16u);
      #if keeps_half_bits
        return bits;
      #else
        return unpack2x16float(bits).x;
      #endif
    }

    fn {{x}}_quad(index: u32) -> Quad {
      let words = {{x}}_quads[index];
      #if keeps_half_bits
        return words;
      #else
        return vec4f(unpack2x16float(words.x), unpack2x16float(words.y));
      #endif
    }
  #else
    @group(0) @binding({{x.binding}}) var<storage> {{x}}: array<f32>;
    @group(0) @binding({{x.binding}} + 1) var<storage> {{x}}_quads: array<vec4f>;

    fn {{x}}_element(index: u32) -> Element { return {{x}}[min(index, arrayLength(&{{x}}) - 1u)]; }
    fn {{x}}_quad(index: u32) -> Quad { return {{x}}_quads[index]; }
  #endif

  fn {{x}}_elements(at: vec4u) -> vec4<Element> {
    return vec4({{x}}_element(at.x), {{x}}_element(at.y), {{x}}_element(at.z), {{x}}_element(at.w));
  }

  // A quad that may start at any element.
  fn {{x}}_unaligned_quad(first: u32) -> Quad {
    return to_quad({{x}}_elements(first + vec4u(0, 1, 2, 3)));
  }

  // The same, where only `count` of the elements exist. The others are zeros.
  fn {{x}}_partial_quad(first: u32, count: i32) -> Quad {
    let elements = {{x}}_elements(first + vec4u(0, 1, 2, 3));
    return to_quad(select(vec4<Element>(), elements, vec4i(0, 1, 2, 3) < vec4i(count)));
  }
#endfor
