// A BERT sentence encoder. A layer is six products and three small kernels: each bias, activation and residual rides
// on a product as its epilogue, and so costs no launch and no trip through memory.
import { GELU, layerNorm, maskedSoftmax, meanPooling } from "./kernels.js";

/** @import { DeviceBuffer, Grid, Kernel } from "sluice-gpu" */
/** @import { Batch } from "./batch.js" */
/** @import { Config, Floats, Linear, Norm, Weights } from "./weights.js" */

/** @typedef {DeviceBuffer<"u32">} Integers */

/** Each workgroup is as wide as a row's lanes, so a grid needs only its rows. @type {(rows: number) => Grid} */
const forEachRow = (rows) => ({ threads: [1, rows] });

/**
 * @param {import("sluice-gpu").Runtime} gpu @param {Config} config @param {Weights} weights
 * @returns {(batch: Batch) => Floats} records a pass, which gives a unit vector for each sentence
 */
export function createEncoder(gpu, config, weights) {
  const { hidden_size: width, num_attention_heads: heads } = config;
  if (width % 128 !== 0) throw new Error(`the model's width is ${width}, and must be a multiple of 128`);
  const headWidth = width / heads;

  // The model's sizes are in these kernels' text, so there is no file to take their types from.
  const norms = gpu.module(layerNorm(width, config.layer_norm_eps));
  /** @type {Kernel<Norm & { x: Floats, ids: Integers, tokens: number, words: Floats, positions: Floats }>} */
  const embed = norms.kernel("embed");
  /** @type {Kernel<Norm & { x: Floats }>} */
  const normalise = norms.kernel("normalise");
  /** @type {Kernel<{ x: Floats, tokens: number, lengths: Integers, embeddings: Floats }>} */
  const pool = gpu.kernel(meanPooling(width));

  /**
   * The epilogue runs after the bias is added.
   * @param {Floats} x @param {Linear} layer @param {{ epilogue?: string, prelude?: string, args?: object }} [extras]
   */
  function linear(x, { matrix, bias }, { epilogue = "", prelude, args } = {}) {
    const [n, k] = [bias.length, matrix.length / bias.length];
    return gpu.gemm(x, matrix, {
      m: x.length / k,
      n,
      k,
      transposeB: true,
      epilogue: `c += bias[column]; ${epilogue}`,
      prelude,
      args: { bias: { array: bias }, ...args },
    });
  }

  /** @param {Floats} input @param {Linear} layer @param {Floats} residual @param {Norm} norm */
  function addAndNormalise(input, layer, residual, norm) {
    const x = linear(input, layer, { epilogue: "c += residual;", args: { residual } });
    normalise.launch({ x, ...norm }, forEachRow(x.length / width));
    return x;
  }

  /**
   * Strides pick each sentence and head out of the rows where they lie, so nothing is transposed or copied.
   * @param {Floats} projections each token's query, key and value, side by side @param {Batch} batch
   */
  function attend(projections, { sentences, tokens, lengths }) {
    const [queries, keys, values] = [0, 1, 2].map((part) => projections.view(part * width));
    const rowLength = 3 * width;
    const batch = /** @type {const} */ ([sentences, heads]);
    const strides = /** @type {const} */ ([tokens * rowLength, headWidth]);

    const scores = gpu.gemm(queries, keys, {
      m: tokens,
      n: tokens,
      k: headWidth,
      batch,
      alpha: 1 / Math.sqrt(headWidth),
      lda: rowLength,
      strideA: strides,
      transposeB: true,
      ldb: rowLength,
      strideB: strides,
    });
    /** @type {Kernel<{ lengths: Integers, scores: Floats }>} */
    const softmax = gpu.kernel(maskedSoftmax(tokens, heads));
    softmax.launch({ lengths, scores }, forEachRow(sentences * heads * tokens));
    return gpu.gemm(scores, values, {
      m: tokens,
      n: headWidth,
      k: tokens,
      batch,
      ldb: rowLength,
      strideB: strides,
      c: gpu.empty("f32", sentences * tokens * width),
      ldc: width,
      strideC: [tokens * width, headWidth],
    });
  }

  /** @param {Floats} x @param {Weights["layers"][number]} layer @param {Batch} batch */
  function runLayer(x, layer, batch) {
    const context = gpu.scope(() => attend(linear(x, layer.queryKeyValue), batch));
    const attended = addAndNormalise(context, layer.attentionOutput, x, layer.attentionNorm);
    const expanded = linear(attended, layer.expand, { epilogue: "c = gelu(c);", prelude: GELU });
    return addAndNormalise(expanded, layer.contract, attended, layer.outputNorm);
  }

  return (batch) =>
    gpu.scope(() => {
      const { sentences, tokens, ids, lengths } = batch;
      const { words, positions, embeddingNorm, layers } = weights;
      let x = gpu.empty("f32", sentences * tokens * width);
      embed.launch({ x, ids, tokens, words, positions, ...embeddingNorm }, forEachRow(sentences * tokens));

      for (const layer of layers) {
        const input = x;
        x = gpu.scope(() => runLayer(input, layer, batch));
        input.dispose();
      }

      const embeddings = gpu.empty("f32", sentences * width);
      pool.launch({ x, tokens, lengths, embeddings }, forEachRow(sentences));
      return embeddings;
    });
}
