// Arithmetic on the intervals [low, high] of results that WGSL allows, after its section "Floating Point Accuracy".
// Each operation takes numbers or intervals.

/** An indeterminate value, or one outside the domain where an accuracy is stated. It allows NaN too. */
export const ANYTHING = [-Infinity, Infinity];

export const span = (value) => (Array.isArray(value) ? value : [Number(value), Number(value)]);
export const isBounded = (value) => span(value).every(Number.isFinite);

export function hull(...values) {
  const ends = values.flatMap(span);
  return ends.every(Number.isFinite) ? [Math.min(...ends), Math.max(...ends)] : ANYTHING;
}

const magnitude = (value) => Math.max(...span(value).map(Math.abs));

function arithmetic(name, fractionBits, maxExponent) {
  const minNormal = 2 ** (1 - maxExponent);
  const max = (2 - 2 ** -fractionBits) * 2 ** maxExponent;
  const ulp = (x) => 2 ** (Math.floor(Math.log2(Math.max(Math.abs(x), minNormal))) - fractionBits);
  const isSubnormal = (x) => x !== 0 && Math.abs(x) < minNormal;

  /** Rounds either way, and may flush to zero. An overflow gives an indeterminate value. */
  function rounded(value) {
    const [low, high] = span(value);
    if (!(low >= -max && high <= max)) return ANYTHING;
    const [down, up] = [Math.floor(low / ulp(low)) * ulp(low), Math.ceil(high / ulp(high)) * ulp(high)];
    return [isSubnormal(down) ? Math.min(down, 0) : down, isSubnormal(up) ? Math.max(up, 0) : up];
  }

  const within = (value, error) => rounded([span(value)[0] - error, span(value)[1] + error]);
  const withinUlps = (value, count) => within(value, count * ulp(magnitude(value)));
  /** The exact range of a function that is monotonic in each argument. */
  const over = (f, x, y = 0) => hull(...span(x).flatMap((a) => span(y).map((b) => f(a, b))));
  const isInside = (x, low, high) => span(x)[0] >= low && span(x)[1] <= high;
  const isDivisor = (x) => isInside(x, minNormal, 1 / minNormal) || isInside(x, -1 / minNormal, -minNormal);

  function add(x, y) {
    const exact = over((a, b) => a + b, x, y);
    // A double loses an addend that is far smaller than the other, although the result may round towards it.
    const [small, large] = [magnitude(x), magnitude(y)].sort((a, b) => a - b);
    return within(exact, small > 0 && small < large * 2 ** -28 ? large * 2 ** -40 : 0);
  }

  /** In any order, since an implementation may reassociate. */
  function sum(terms) {
    const total = (part) => terms.reduce((before, term) => before + part(term), 0);
    const exact = [0, 1].map((end) => total((term) => span(term)[end]));
    return within(exact, (terms.length - 1) * ulp(total(magnitude)));
  }

  const negate = (x) => over((a) => -a, x);
  const mul = (x, y) => rounded(over((a, b) => a * b, x, y));
  const quotient = (x, y) => over((a, b) => a / b, x, y);
  const div = (x, y) => (isDivisor(y) ? withinUlps(quotient(x, y), 2.5) : ANYTHING);
  const inverseRoot = (x) => 1 / Math.sqrt(x);
  const inverseSqrt = (x) => withinUlps(over(inverseRoot, x), 2);

  return {
    ...{ name, minNormal, max, isSubnormal, isDivisor, isInside, rounded, within, withinUlps, over },
    ...{ negate, add, sum, mul, div, inverseSqrt },
    sub: (x, y) => add(x, negate(y)),
    sqrt: (x) => div(1, inverseSqrt(x)),
    dot: (x, y) => sum(x.map((value, index) => mul(value, y[index]))),
    exponential: (f, x) => withinUlps(over(f, x), (name === "f32" ? 3 : 1) + 2 * magnitude(x)),
    logarithm(f, x) {
      const [low, high] = span(x);
      const nearOne = within(over(f, x), name === "f32" ? 2 ** -21 : 2 ** -7);
      const elsewhere = withinUlps(over(f, x), 3);
      if (isInside(x, 0.5, 2)) return nearOne;
      return high < 0.5 || low > 2 ? elsewhere : hull(nearOne, elsewhere);
    },
  };
}

export const FLOATS = { f32: arithmetic("f32", 23, 127), f16: arithmetic("f16", 10, 15) };
