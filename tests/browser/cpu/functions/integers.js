import { range } from "../../../support/runtimes.js";
import { SCALARS } from "../scalars.js";
import { arithmeticOperator, componentwise, orderingCases, whole } from "./cases.js";
import { among } from "./inputs.js";

const BIT_COUNTS = among(0, 1, 5, 8, 16, 27, 31, 32, 33, 64, 2 ** 31, 2 ** 32 - 1);

const digitsOf = (x) => [...(x >>> 0).toString(2).padStart(32, "0")];
const trailingZeros = (x) => 31 - digitsOf(x).lastIndexOf("1");
const hasNoQuotient = (a, b) => b === 0 || (a === -(2 ** 31) && b === -1);

/** The offset and count of a field, cut to fit a word. */
function fieldOf(offset, count) {
  const start = Math.min(offset, 32);
  return [start, Math.min(count, 32 - start)];
}

function extractBits(T, a, offset, count) {
  const [start, length] = fieldOf(offset, count);
  return Number((T === "i32" ? BigInt.asIntN : BigInt.asUintN)(length, BigInt(a) >> BigInt(start)));
}

function insertBits(a, bits, offset, count) {
  const [start, length] = fieldOf(offset, count);
  const mask = (2 ** length - 1) * 2 ** start;
  return (a & ~mask) | ((bits << start) & mask);
}

export function integerOperators(T) {
  const { narrow } = SCALARS[T];
  const [unary, binary] = [`${T} -> ${T}`, `${T}, ${T} -> ${T}`];
  return [
    arithmeticOperator("+", T, (a, b) => narrow(a + b)),
    arithmeticOperator("-", T, (a, b) => narrow(a - b)),
    arithmeticOperator("*", T, (a, b) => narrow(Math.imul(a, b))),
    arithmeticOperator("/", T, (a, b) => (hasNoQuotient(a, b) ? a : Math.trunc(a / b))),
    arithmeticOperator("%", T, (a, b) => (hasNoQuotient(a, b) ? 0 : a % b)),
    componentwise("a & b", binary, (a, b) => narrow(a & b)),
    componentwise("a | b", binary, (a, b) => narrow(a | b)),
    componentwise("a ^ b", binary, (a, b) => narrow(a ^ b)),
    componentwise("~a", unary, (a) => narrow(~a)),
    componentwise("a << b", `${T}, u32 -> ${T}`, (a, b) => narrow(a << b)),
    componentwise("a >> b", `${T}, u32 -> ${T}`, (a, b) => (T === "i32" ? a >> b : a >>> b)),
    T === "i32" ? componentwise("-a", unary, (a) => narrow(-a)) : [],
    orderingCases(T),
  ];
}

export function integerFunctions(T) {
  const { narrow } = SCALARS[T];
  const unary = `${T} -> ${T}`;
  const dot = (a, b) => [a.reduce((sum, value, index) => narrow(sum + Math.imul(value, b[index])), 0)];
  return [
    componentwise("abs(a)", unary, (a) => narrow(Math.abs(a))),
    T === "i32" ? componentwise("sign(a)", unary, Math.sign) : [],
    componentwise("countLeadingZeros(a)", unary, Math.clz32),
    componentwise("countTrailingZeros(a)", unary, trailingZeros),
    componentwise("countOneBits(a)", unary, (a) => digitsOf(a).filter(Number).length),
    componentwise("firstLeadingBit(a)", unary, (a) => narrow(31 - Math.clz32(a < 0 ? ~a : a))),
    componentwise("firstTrailingBit(a)", unary, (a) => narrow(a === 0 ? -1 : trailingZeros(a))),
    componentwise("reverseBits(a)", unary, (a) => narrow(parseInt(digitsOf(a).reverse().join(""), 2))),
    componentwise("extractBits(a, b, c)", `${T}, u32!, u32! -> ${T}`, (...values) => extractBits(T, ...values), {
      sources: [undefined, BIT_COUNTS, BIT_COUNTS],
    }),
    componentwise("insertBits(a, b, c, d)", `${T}, ${T}, u32!, u32! -> ${T}`, (...all) => narrow(insertBits(...all)), {
      sources: [undefined, undefined, BIT_COUNTS, BIT_COUNTS],
    }),
    range(3, (index) => whole("dot(a, b)", `vec${index + 2}<${T}>, vec${index + 2}<${T}> -> ${T}`, dot)),
  ];
}
