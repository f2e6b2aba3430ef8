// A GEMM as one would write it for a single shape: fixed sizes, no edge checks, every output in a named register.

const DEPTH = 16;
const THREADS = 16;

/** @typedef {{ rows: number, columns: number }} Tile a workgroup's share of the output */

/** @type {Tile[]} */
const TILES = [
  { rows: 128, columns: 128 },
  { rows: 64, columns: 128 },
  { rows: 64, columns: 64 },
];

/** @param {import("../work/inputs.js").Gemm} gemm */
export const tilesFor = ({ m, n, k }) =>
  TILES.filter(({ rows, columns }) => m % rows === 0 && n % columns === 0 && k % DEPTH === 0);

const repeat = (count, line) => Array.from({ length: count }, (_, i) => line(i)).join("\n");

/** @param {import("../work/inputs.js").Gemm} gemm @param {Tile} tile */
export function gemmWgsl({ n, k }, { rows, columns }) {
  const threadRows = rows / THREADS;
  const threadVectors = columns / 4 / THREADS;
  const [xVectors, bVectors] = [DEPTH / 4, columns / 4];
  const [xLoads, bLoads] = [(rows * xVectors) / THREADS ** 2, (DEPTH * bVectors) / THREADS ** 2];
  const slot = (i) => `(thread + ${i * THREADS ** 2})`;
  const eachOutput = (line) => repeat(threadRows, (r) => repeat(threadVectors, (v) => line(r, v)));
  const fetchTiles = (start) => `
    ${repeat(xLoads, (i) => `xNext${i} = x[(top + ${slot(i)} / ${xVectors}) * ${k / 4} + ${start} / 4 + ${slot(i)} % ${xVectors}];`)}
    ${repeat(bLoads, (i) => `bNext${i} = b[(${start} + ${slot(i)} / ${bVectors}) * ${n / 4} + left + ${slot(i)} % ${bVectors}];`)}`;
  const multiplyLane = (lane) => `{
    ${repeat(threadVectors, (v) => `let b${v} = bTile[(p * 4 + ${lane}) * ${bVectors} + local.x + ${v * THREADS}];`)}
    ${eachOutput((r, v) => `y${r}_${v} += x${r}[${lane}] * b${v};`)}
  }`;

  return `
  @group(0) @binding(0) var<storage, read> x: array<vec4f>;
  @group(0) @binding(1) var<storage, read_write> y: array<vec4f>;
  @group(0) @binding(2) var<storage, read> b: array<vec4f>;
  var<workgroup> xTile: array<vec4f, ${rows * xVectors}>;
  var<workgroup> bTile: array<vec4f, ${DEPTH * bVectors}>;

  @compute @workgroup_size(${THREADS}, ${THREADS})
  fn gemm(
    @builtin(workgroup_id) group: vec3u,
    @builtin(local_invocation_id) local: vec3u,
    @builtin(local_invocation_index) thread: u32,
  ) {
    let top = group.y * ${rows};
    let left = group.x * ${bVectors};
    ${eachOutput((r, v) => `var y${r}_${v}: vec4f;`)}
    ${repeat(xLoads, (i) => `var xNext${i}: vec4f;`)}
    ${repeat(bLoads, (i) => `var bNext${i}: vec4f;`)}
    ${fetchTiles("0u")}
    for (var next = ${DEPTH}u; next <= ${k}; next += ${DEPTH}) {
      ${repeat(xLoads, (i) => `xTile[${slot(i)}] = xNext${i};`)}
      ${repeat(bLoads, (i) => `bTile[${slot(i)}] = bNext${i};`)}
      workgroupBarrier();
      if (next < ${k}) { ${fetchTiles("next")} }
      ${repeat(
        xVectors,
        (p) => `{
          const p = ${p}u;
          ${repeat(threadRows, (r) => `let x${r} = xTile[(local.y + ${r * THREADS}) * ${xVectors} + p];`)}
          ${repeat(4, multiplyLane)}
        }`,
      )}
      workgroupBarrier();
    }
    ${eachOutput((r, v) => `y[(top + local.y + ${r * THREADS}) * ${n / 4} + left + local.x + ${v * THREADS}] = y${r}_${v};`)}
  }`;
}
