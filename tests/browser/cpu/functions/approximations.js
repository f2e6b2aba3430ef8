// The functions whose accuracy WGSL states as an error, or as that of a formula.
import { componentwise } from "./cases.js";
import { between } from "./inputs.js";
import { ANYTHING, hull, span } from "./intervals.js";

export function trigonometry(F) {
  const T = F.name;
  const unary = `${T} -> ${T}`;
  const [waveError, atanUlps, arcError] = T === "f32" ? [2 ** -11, 4096, 6.81e-5] : [2 ** -7, 5, 3.91e-3];
  const angles = { sources: [between(-3.14, 3.14, 0, 1e-3, Math.PI / 2, -Math.PI / 4, 100)] };
  const ratios = { sources: [between(-1, 1, 0, 0.5, -0.999, 2)] };

  const wave = (f) => (a) => (Math.abs(a) <= Math.PI ? F.within(f(a), waveError) : ANYTHING);
  const [sin, cos] = [wave(Math.sin), wave(Math.cos)];
  const isNormal = (y) => F.isInside(y, F.minNormal, F.max) || F.isInside(y, -F.max, -F.minNormal);
  const atan2 = (y, x) => (F.isDivisor(x) && isNormal(y) ? F.withinUlps(F.over(Math.atan2, y, x), atanUlps) : ANYTHING);
  const otherSide = (a) => F.sqrt(F.sub(1, F.mul(a, a)));
  const asin = (a) => hull(F.within(Math.asin(a), arcError), atan2(a, otherSide(a)));
  const acos = (a) => hull(F.within(Math.acos(a), arcError), atan2(otherSide(a), a));
  return [
    componentwise("sin(a)", unary, sin, angles),
    componentwise("cos(a)", unary, cos, angles),
    componentwise("tan(a)", unary, (a) => F.div(sin(a), cos(a)), angles),
    componentwise("asin(a)", unary, asin, ratios),
    componentwise("acos(a)", unary, acos, ratios),
    componentwise("atan(a)", unary, (a) => F.withinUlps(Math.atan(a), atanUlps)),
    componentwise("atan2(a, b)", `${T}, ${T} -> ${T}`, atan2),
    componentwise("degrees(a)", unary, (a) => F.mul(a, F.rounded(180 / Math.PI))),
    componentwise("radians(a)", unary, (a) => F.mul(a, F.rounded(Math.PI / 180))),
  ];
}

export function exponentials(F) {
  const T = F.name;
  const unary = `${T} -> ${T}`;
  const powers = { sources: [between(-9, 9, 0, 1, -1, 1e-3, 80, -80, 200)] };
  const positive = { sources: [between(0, 40, 0.5, 1, 1.001, 2, 1024, F.minNormal, F.max, -1)] };

  const exp = (a) => F.exponential(Math.exp, a);
  const exp2 = (a) => F.exponential((x) => 2 ** x, a);
  const log = (a) => F.logarithm(Math.log, a);
  const log2 = (a) => F.logarithm(Math.log2, a);
  const sinh = (a) => F.mul(F.sub(exp(a), exp(-a)), 0.5);
  const cosh = (a) => F.mul(F.add(exp(a), exp(-a)), 0.5);
  const tanh = (a) => hull(F.within(Math.tanh(a), 1e-5), F.div(sinh(a), cosh(a)));
  return [
    componentwise("exp(a)", unary, exp, powers),
    componentwise("exp2(a)", unary, exp2, powers),
    componentwise("log(a)", unary, log, positive),
    componentwise("log2(a)", unary, log2, positive),
    componentwise("sqrt(a)", unary, F.sqrt, positive),
    componentwise("inverseSqrt(a)", unary, F.inverseSqrt, positive),
    componentwise("pow(a, b)", `${T}, ${T} -> ${T}`, (a, b) => exp2(F.mul(b, log2(a))), {
      sources: [between(0, 9, 0.5, 1, 2, -2), between(-3, 3, 0, 0.5, 1, 2)],
    }),
    componentwise("sinh(a)", unary, sinh, powers),
    componentwise("cosh(a)", unary, cosh, powers),
    componentwise("tanh(a)", unary, tanh, powers),
    componentwise("asinh(a)", unary, (a) => log(F.add(a, F.sqrt(F.add(F.mul(a, a), 1)))), powers),
    componentwise("acosh(a)", unary, (a) => log(F.add(a, F.sqrt(F.sub(F.mul(a, a), 1)))), positive),
    componentwise("atanh(a)", unary, (a) => F.mul(log(F.div(F.add(1, a), F.sub(1, a))), 0.5), {
      sources: [between(-1, 1, 0, 0.5, -0.99)],
    }),
  ];
}

export function blends(F) {
  const T = F.name;
  const ternary = `${T}, ${T}, ${T} -> ${T}`;
  const ends = between(-8, 8, 0, 1, -1);
  const weights = { sources: [ends, ends, between(-0.5, 1.5, 0, 0.5, 1)] };

  // The second form is a reassociation of the first, which WGSL allows and drivers use.
  const mix = (a, b, c) => hull(F.add(F.mul(a, F.sub(1, c)), F.mul(b, c)), F.add(a, F.mul(F.sub(b, a), c)));
  function smoothstep(low, high, x) {
    const ratio = F.div(F.sub(x, low), F.sub(high, low));
    if (ratio === ANYTHING) return ratio;
    const t = span(ratio).map((end) => Math.min(Math.max(end, 0), 1));
    return F.mul(F.mul(t, t), F.sub(3, F.mul(2, t)));
  }
  return [
    componentwise("fma(a, b, c)", ternary, (a, b, c) => F.add(F.mul(a, b), c)),
    componentwise("mix(a, b, c)", ternary, mix, weights),
    componentwise("mix(a, b, c)", `${T}, ${T}, ${T}! -> ${T}`, mix, { ...weights, widths: [2, 3, 4] }),
    componentwise("smoothstep(a, b, c)", ternary, smoothstep, { sources: [ends, ends, ends] }),
  ];
}
