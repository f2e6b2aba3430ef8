// The encoder as an app would write it: it asks for each kernel at each launch, and leaves disposal to scopes.
import addBiasWgsl from "./add-bias.wgsl";
import addNormWgsl from "./add-norm.wgsl";
import embedWgsl from "./embed.wgsl";
import poolWgsl from "./pool.wgsl";
import rowsWgsl from "./rows.wgsl";
import softmaxWgsl from "./softmax.wgsl";
import { HEAD_SIZE, HEADS, HIDDEN } from "./weights.js";

const [ADD_NORM, EMBED, POOL, SOFTMAX] = [addNormWgsl, embedWgsl, poolWgsl, softmaxWgsl].map((wgsl) => rowsWgsl + wgsl);

/**
 * Records one pass, and gives a buffer with a row for each sentence.
 * @param {number[][]} sentences @param {object} [tokens] a buffer that holds `tokensOf(sentences)` when the pass runs
 */
export function encode(gpu, weights, sentences, tokens = tokensOf(sentences)) {
  const starts = [0];
  for (const sentence of sentences) starts.push(starts.at(-1) + sentence.length);
  return gpu.scope(() => {
    const x = embed(gpu, weights, tokens, starts.at(-1));
    for (const layer of weights.layers) gpu.scope(() => runLayer(gpu, layer, x, starts));
    const embeddings = gpu.empty("f32", sentences.length * HIDDEN);
    gpu.kernel(POOL).launch({ starts, x, embeddings }, { workgroups: sentences.length });
    return embeddings;
  });
}

/** Each token's id and its position. */
export function tokensOf(sentences) {
  // Plain loops, because this is timed and should cost little beside the calls to Sluice.
  const tokens = new Uint32Array(2 * sentences.reduce((rows, { length }) => rows + length, 0));
  let next = 0;
  for (const sentence of sentences) {
    for (let position = 0; position < sentence.length; position++) {
      tokens[next++] = sentence[position];
      tokens[next++] = position;
    }
  }
  return tokens;
}

function embed(gpu, { words, positions, tokenTypes, norm }, tokens, rows) {
  const [sums, x] = [gpu.empty("f32", rows * HIDDEN), gpu.empty("f32", rows * HIDDEN)];
  gpu.kernel(EMBED).launch({ tokens, words, positions, x: sums }, { threads: [HIDDEN, rows] });
  addNorm(gpu, x, sums, tokenTypes.view(0, HIDDEN), norm, { RESIDUAL: false });
  return x;
}

function runLayer(gpu, { queryKeyValue, attentionOutput, attentionNorm, expand, contract, outputNorm }, x, starts) {
  const projections = multiply(gpu, x, queryKeyValue);
  addBias(gpu, projections, queryKeyValue.bias, { GELU: false });
  const context = gpu.empty("f32", x.length);
  // A product has one batch axis, which the heads take, so each sentence needs calls of its own.
  for (let sentence = 1; sentence < starts.length; sentence++) {
    attend(gpu, projections, context, starts[sentence - 1], starts[sentence] - starts[sentence - 1]);
  }
  addNorm(gpu, x, multiply(gpu, context, attentionOutput), attentionOutput.bias, attentionNorm, { RESIDUAL: true });

  const expanded = multiply(gpu, x, expand);
  addBias(gpu, expanded, expand.bias, { GELU: true });
  addNorm(gpu, x, multiply(gpu, expanded, contract), contract.bias, outputNorm, { RESIDUAL: true });
}

/** Each row of `projections` holds a token's query, key and value, and each of those holds all heads. */
function attend(gpu, projections, context, firstRow, rows) {
  const [queries, keys, values] = [0, 1, 2].map((part) => projections.view((3 * firstRow + part) * HIDDEN));
  const scores = gpu.gemm(queries, keys, {
    m: rows,
    n: rows,
    k: HEAD_SIZE,
    transposeB: true,
    alpha: 1 / Math.sqrt(HEAD_SIZE),
    batch: HEADS,
    lda: 3 * HIDDEN,
    ldb: 3 * HIDDEN,
    strideA: HEAD_SIZE,
    strideB: HEAD_SIZE,
  });
  gpu.kernel(SOFTMAX).launch({ width: rows, x: scores }, { workgroups: HEADS * rows });
  gpu.gemm(scores, values, {
    m: rows,
    n: HEAD_SIZE,
    k: rows,
    batch: HEADS,
    ldb: 3 * HIDDEN,
    strideB: HEAD_SIZE,
    c: context.view(firstRow * HIDDEN, rows * HIDDEN),
    ldc: HIDDEN,
    strideC: HEAD_SIZE,
  });
  scores.dispose();
}

/** The bias is left to the next kernel. */
function multiply(gpu, x, { matrix, bias }) {
  const inputs = matrix.length / bias.length;
  return gpu.gemm(x, matrix, { m: x.length / inputs, n: bias.length, k: inputs, transposeB: true });
}

function addBias(gpu, x, bias, constants) {
  gpu.kernel(addBiasWgsl, { constants }).launch({ bias, x }, { threads: x.length });
}

function addNorm(gpu, x, y, bias, { gamma, beta }, constants) {
  gpu.kernel(ADD_NORM, { constants }).launch({ x, y, bias, gamma, beta }, { workgroups: x.length / HIDDEN });
}
