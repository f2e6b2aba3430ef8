// The rows of the four suites of primitives. `length` counts numbers, so a complex one counts twice.

/**
 * @typedef {import("./compare.js").Work} Work
 * @typedef {typeof FULL} Sizes `large` is an even power of two, so that it makes a square
 */

export const FULL = {
  shorter: [2 ** 12, 2 ** 20],
  medium: 2 ** 20,
  large: 2 ** 24,
  rows: 8192,
  rowLength: 1024,
  leading: 1000,
};
export const SMALL = { shorter: [], medium: 2 ** 10, large: 2 ** 12, rows: 8, rowLength: 128, leading: 100 };

const K = 10;
const BINS = 256;

const power = (length) => `2^${Math.log2(length)}`;
/** @returns {Work} */
const sized = (name, length, work) => ({ ...work, length, label: `${name} ${power(length)}` });
/** @returns {Work} */
const inRows = (name, { rows, rowLength }, work) => ({
  ...work,
  length: rows * rowLength,
  segment: rowLength,
  label: `${name} rows ${rows}×${rowLength}`,
});

/** @param {number} length */
export const copyRow = (length) => sized("copy kernel", length, { op: "copy" });

/** @param {Sizes} sizes */
export const primitiveRows = ({ shorter, large }) => [
  ...[...shorter, large].flatMap((length) => [
    copyRow(length),
    sized("elementwise", length, { op: "elementwise" }),
    sized("sum", length, { op: "sum", segment: length }),
    sized("4 long sums", length, { op: "sum", segment: length / 4 }),
    sized("sums of 8", length, { op: "sum", segment: 8 }),
    sized("scan", length, { op: "scan" }),
    sized("scan u32", length, { op: "scan", dtype: "u32" }),
  ]),
  ...["f16", "i16", "u8"].map((dtype) => sized(`elementwise ${dtype}`, large, { op: "elementwise", dtype })),
];

/** The libraries that are made for sorting take only u32 keys. @param {Sizes} sizes */
export function sortingRows(sizes) {
  const { shorter, large, leading } = sizes;
  return [
    ...[...shorter, large].flatMap((length) => [
      sized("sort keys", length, { op: "sort" }),
      sized("sort pairs", length, { op: "sortPairs" }),
      sized("sort pairs u32", length, { op: "sortPairs", dtype: "u32" }),
    ]),
    sized("argsort", large, { op: "argsort" }),
    sized("sort keys u32", large, { op: "sort", dtype: "u32" }),
    sized("argsort u32", large, { op: "argsort", dtype: "u32" }),
    sized(`sort a count of ${leading} in u32`, large, { op: "sort", dtype: "u32", leading }),
    inRows("sort", sizes, { op: "sort" }),
  ];
}

/** @param {Sizes} sizes */
export function selectionRows(sizes) {
  const { medium, large } = sizes;
  return [
    ...[medium, large].map((length) => sized(`top ${K} of`, length, { op: "topK", k: K, segment: length })),
    inRows(`top ${K} of`, sizes, { op: "topK", k: K }),
    sized("keep half u32", large, { op: "compact", dtype: "u32" }),
    sized("histogram random", large, { op: "histogram", bins: BINS }),
    sized("histogram equal", large, { op: "histogram", bins: BINS, allEqual: true }),
  ];
}

/** @param {Sizes} sizes @returns {Work[]} */
export function transformRows({ large, rows, rowLength }) {
  const side = Math.sqrt(large);
  const signal = large / 4;
  return [
    { label: `transpose ${side}×${side}`, op: "transpose", length: large, shape: [side, side] },
    sized("uniform", large, { op: "random" }),
    { label: `fft rows ${rows}×${rowLength}`, op: "fft", length: 2 * rows * rowLength, shape: [rowLength] },
    { label: `fft 2D ${side / 2}×${side / 2}`, op: "fft", length: 2 * signal, shape: [side / 2, side / 2] },
    { label: `fft long ${power(signal)}`, op: "fft", length: 2 * signal, shape: [signal] },
  ];
}
