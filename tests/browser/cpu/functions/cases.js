// A case is one WGSL expression of the arguments a, b, c and d, at one choice of types. `R` in it is the result's type.
// Its reference gives, for each component of the result, the value or the interval that WGSL allows.
//
// The options are `sources`, for arguments that need other values than their type's usual ones, and `deviceErrs`, which
// picks the inputs where some device is known to break the specification. The CPU backend is held to those as well.
import { range } from "../../../support/runtimes.js";
import { partsOf, vectorOf } from "../scalars.js";
import { FLOATS, hull } from "./intervals.js";

/** `signature` is such as "vec3<f32>, f32 -> f32". The reference gets each argument as a list of components. */
export function whole(expression, signature, reference, { sources = [], deviceErrs = () => false } = {}) {
  const types = signature.split(/, | -> /).map((type) => ({ type, ...partsOf(type) }));
  const result = types.pop();
  const parameters = types.map((type, place) => ({ ...type, source: sources[place] }));
  return { expression, signature, parameters, result, reference, deviceErrs };
}

/** Any subnormal argument may count as zero. */
function overFlushes(reference, scalars, values) {
  const place = values.findIndex((value, index) => FLOATS[scalars[index]]?.isSubnormal(value));
  if (place < 0) return reference(...values);
  const rest = scalars.with(place, undefined);
  return hull(overFlushes(reference, rest, values), overFlushes(reference, rest, values.with(place, 0)));
}

/**
 * The cases for a scalar and for each width of vector. `signature` names scalars, and those marked with "!" stay so.
 * The reference and `deviceErrs` get one component of each argument.
 */
export function componentwise(expression, signature, reference, { widths = [1, 2, 3, 4], ...options } = {}) {
  const scalars = signature.match(/\w+/g);
  return widths.map((width) => {
    const widened = signature.replace(/(\w+)(!?)/g, (_, scalar, stays) => (stays ? scalar : vectorOf(scalar, width)));
    const columnsOf = (row) => range(width, (index) => row.map((values) => values[index] ?? values[0]));
    const references = (...row) => columnsOf(row).map((values) => overFlushes(reference, scalars, values));
    const deviceErrs = (...row) => columnsOf(row).some((values) => options.deviceErrs?.(...values));
    return whole(expression, widened, references, { ...options, deviceErrs });
  });
}

/** An arithmetic operator between like types, and between a vector and a scalar on either side. */
export function arithmeticOperator(operator, T, reference, options) {
  const mixed = { ...options, widths: [3] };
  return [
    ...componentwise(`a ${operator} b`, `${T}, ${T} -> ${T}`, reference, options),
    ...componentwise(`a ${operator} b`, `${T}, ${T}! -> ${T}`, reference, mixed),
    ...componentwise(`a ${operator} b`, `${T}!, ${T} -> ${T}`, reference, mixed),
  ];
}

/** What all numeric types share. */
export const orderingCases = (T) => [
  componentwise("a == b", `${T}, ${T} -> bool`, (a, b) => a === b),
  componentwise("a != b", `${T}, ${T} -> bool`, (a, b) => a !== b),
  componentwise("a < b", `${T}, ${T} -> bool`, (a, b) => a < b),
  componentwise("a <= b", `${T}, ${T} -> bool`, (a, b) => a <= b),
  componentwise("a > b", `${T}, ${T} -> bool`, (a, b) => a > b),
  componentwise("a >= b", `${T}, ${T} -> bool`, (a, b) => a >= b),
  componentwise("min(a, b)", `${T}, ${T} -> ${T}`, Math.min),
  componentwise("max(a, b)", `${T}, ${T} -> ${T}`, Math.max),
  componentwise("clamp(a, b, c)", `${T}, ${T}, ${T} -> ${T}`, clampOf(T)),
];

/** With its bounds crossed, a float's `clamp` may give the median instead. */
const clampOf = (T) => (a, low, high) => {
  const usual = Math.min(Math.max(a, low), high);
  return T in FLOATS ? hull(usual, [a, low, high].sort((x, y) => x - y)[1]) : usual;
};
