// Float operators, and the functions that need no approximation. `F` is the arithmetic of one float type.
import { arithmeticOperator, componentwise, orderingCases } from "./cases.js";
import { among, between } from "./inputs.js";
import { ANYTHING } from "./intervals.js";

const roundToEven = (a) => (Math.abs(a % 1) === 0.5 ? 2 * Math.round(a / 2) : Math.round(a));
const exponentOf = (a) => (a === 0 ? 0 : Math.floor(Math.log2(Math.abs(a))) + 1);

export function floatOperators(F) {
  const T = F.name;
  const remainder = (a, b) => F.sub(a, F.mul(b, F.over(Math.trunc, F.div(a, b))));
  return [
    arithmeticOperator("+", T, F.add),
    arithmeticOperator("-", T, F.sub),
    arithmeticOperator("*", T, F.mul),
    arithmeticOperator("/", T, F.div),
    arithmeticOperator("%", T, remainder),
    componentwise("-a", `${T} -> ${T}`, F.negate),
    orderingCases(T),
  ];
}

export function exactFunctions(F) {
  const T = F.name;
  const unary = `${T} -> ${T}`;
  const nearHalves = { sources: [between(-9, 9, 0, 0.49999997, -0.5, 0.5, 1.5, 2.5, -2.5, -3.5, 1023.5, F.max)] };
  const bias = 1 - Math.log2(F.minNormal);
  // WGSL lets the result be zero where the exponent alone is too small, and be anything where that is too large.
  const exponents = among(0, 1, -1, 2, -3, 5, 10, -10, bias, 1 - bias);
  return [
    componentwise("abs(a)", unary, Math.abs),
    componentwise("sign(a)", unary, Math.sign),
    componentwise("ceil(a)", unary, Math.ceil),
    componentwise("floor(a)", unary, Math.floor),
    componentwise("trunc(a)", unary, Math.trunc),
    componentwise("round(a)", unary, roundToEven, nearHalves),
    componentwise("fract(a)", unary, (a) => F.sub(a, Math.floor(a))),
    componentwise("saturate(a)", unary, (a) => Math.min(Math.max(a, 0), 1)),
    componentwise("step(a, b)", `${T}, ${T} -> ${T}`, (edge, x) => edge <= x),
    componentwise("modf(a).whole", unary, Math.trunc),
    componentwise("modf(a).fract", unary, (a) => a % 1),
    componentwise("ldexp(a, b)", `${T}, i32 -> ${T}`, (a, b) => F.rounded(a * 2 ** b), {
      sources: [undefined, exponents],
    }),
  ];
}

export function frexp(F) {
  const fraction = (a) => (F.isSubnormal(a) ? ANYTHING : a / 2 ** exponentOf(a));
  const exponent = (a) => (F.isSubnormal(a) ? ANYTHING : exponentOf(a));
  return [
    componentwise("frexp(a).fract", `${F.name} -> ${F.name}`, fraction),
    // naga gives the exponent of an f16 another type than i32, so the CPU backend needs the conversion.
    ...["i32", "vec2i", "vec3i", "vec4i"].map((type, place) =>
      componentwise(`${type}(frexp(a).exp)`, `${F.name} -> i32`, exponent, { widths: [place + 1] }),
    ),
  ];
}
