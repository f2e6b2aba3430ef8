// The kinds of binding. `texel` is WGSL for the coordinates of texel number `n`, and `point` for a place to sample at,
// given the probe `p` and its `layer`. Sizes are no powers of two, so that wrapping cannot get by with a mask.

export const SHAPES = {
  "2d": { size: [6, 5], texel: "vec2(n % 6, n / 6 % 5)", point: "p.xy", axes: 2 },
  "2d_array": {
    size: [6, 5, 3],
    texel: "vec2(n % 6, n / 6 % 5), n / 30 % 3",
    point: "p.xy, layer",
    axes: 2,
    layers: 3,
  },
  "3d": { size: [6, 5, 3], dimension: "3d", texel: "vec3(n % 6, n / 6 % 5, n / 30 % 3)", point: "p.xyz", axes: 3 },
  cube: { size: [5, 5, 6], point: "p.xyz", axes: 3, isCube: true },
  cube_array: { size: [5, 5, 12], point: "p.xyz, layer", axes: 3, layers: 2, isCube: true },
};

export const texelCountOf = ({ size }) => size.reduce((a, b) => a * b);
