// A matrix is a list of its components in column order.
import { range } from "../../../support/runtimes.js";
import { whole } from "./cases.js";
import { among, between } from "./inputs.js";

const SIZES = [2, 3, 4];
const ENTRIES = between(-4, 4, 0, 1, -1);
const OPTIONS = { sources: [ENTRIES, ENTRIES] };
/** WGSL states no accuracy for a determinant, but no sum of products of these needs rounding, even in f16. */
const SMALL_INTEGERS = { sources: [among(-2, -1, 0, 1, 2)] };

const columnsOf = (matrix, rows) => range(matrix.length / rows, (at) => matrix.slice(at * rows, (at + 1) * rows));
const rowsOf = (matrix, rows) => range(rows, (row) => matrix.filter((_, index) => index % rows === row));

function determinant([first, ...others]) {
  if (!first) return 1;
  const minor = (row) => determinant(others.map((column) => column.toSpliced(row, 1)));
  return first.reduce((sum, value, row) => sum + (-1) ** row * value * minor(row), 0);
}

function casesOfShape(F, columns, rows) {
  const T = F.name;
  const M = `mat${columns}x${rows}<${T}>`;
  const [Row, Column] = [`vec${columns}<${T}>`, `vec${rows}<${T}>`];
  const pairwise = (operation) => (a, b) => a.map((value, index) => operation(value, b[index]));
  const product = (a, b) => columnsOf(b, columns).flatMap((right) => rowsOf(a, rows).map((left) => F.dot(left, right)));
  const fromLeft = (a, b) => columnsOf(b, rows).map((column) => F.dot(a, column));
  const reversed = range(columns, (index) => `a[${columns - 1 - index}]`).join(", ");
  return [
    whole("a + b", `${M}, ${M} -> ${M}`, pairwise(F.add), OPTIONS),
    whole("a - b", `${M}, ${M} -> ${M}`, pairwise(F.sub), OPTIONS),
    whole("a * b", `${M}, ${T} -> ${M}`, (a, [b]) => a.map((value) => F.mul(value, b)), OPTIONS),
    whole("a * b", `${T}, ${M} -> ${M}`, ([a], b) => b.map((value) => F.mul(a, value)), OPTIONS),
    whole("a * b", `${M}, ${Row} -> ${Column}`, product, OPTIONS),
    whole("a * b", `${Column}, ${M} -> ${Row}`, fromLeft, OPTIONS),
    SIZES.map((n) => whole("a * b", `${M}, mat${n}x${columns}<${T}> -> mat${n}x${rows}<${T}>`, product, OPTIONS)),
    whole("transpose(a)", `${M} -> mat${rows}x${columns}<${T}>`, (a) => rowsOf(a, rows).flat(), OPTIONS),
    whole(`R(${reversed})`, `${M} -> ${M}`, (a) => columnsOf(a, rows).reverse().flat(), OPTIONS),
    columns === rows
      ? whole("determinant(a)", `${M} -> ${T}`, (a) => [determinant(columnsOf(a, rows))], SMALL_INTEGERS)
      : [],
  ];
}

export const matrices = (F) => SIZES.map((columns) => SIZES.map((rows) => casesOfShape(F, columns, rows)));
