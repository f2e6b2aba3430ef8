// Arranges a BERT checkpoint's tensors as the encoder wants them.

/**
 * @typedef {import("sluice-gpu").DeviceBuffer<"f32">} Floats
 * @typedef {{ matrix: Floats, bias: Floats }} Linear its matrix has a row for each output
 * @typedef {{ gain: Floats, bias: Floats }} Norm
 * @typedef {ReturnType<typeof arrangeWeights>} Weights
 *
 * @typedef {object} Config a model's config.json
 * @property {number} vocab_size
 * @property {number} max_position_embeddings
 * @property {number} hidden_size
 * @property {number} intermediate_size
 * @property {number} num_attention_heads
 * @property {number} num_hidden_layers
 * @property {number} layer_norm_eps
 */

/**
 * Each weight is copied to a buffer of its own. A tensor may lie at any offset in its file, and a kernel would have to
 * copy such a view at every launch.
 * @param {import("sluice-gpu").Runtime} gpu @param {Config} config
 * @param {(name: string) => Floats} tensorOf its buffers are not kept
 */
export function arrangeWeights(gpu, config, tensorOf) {
  const { hidden_size: width, intermediate_size: inner } = config;

  /** Copies tensors that each have this length, one after another. @param {number} length @param {string[]} names */
  function join(length, ...names) {
    const joined = gpu.empty("f32", names.length * length);
    for (const [index, name] of names.entries()) {
      const tensor = tensorOf(name);
      if (tensor.length !== length) throw new Error(`${name} has ${tensor.length} numbers, and not ${length}`);
      joined.copyFrom(tensor, index * length);
    }
    return joined;
  }

  /** Several layers with one input become one, so that they take one product. @returns {Linear} */
  const linear = (inputs, outputs, ...names) => ({
    matrix: join(outputs * inputs, ...names.map((name) => `${name}.weight`)),
    bias: join(outputs, ...names.map((name) => `${name}.bias`)),
  });

  /** @returns {Norm} */
  const norm = (name) => ({ gain: join(width, `${name}.weight`), bias: join(width, `${name}.bias`) });

  const layer = (name) => ({
    queryKeyValue: linear(width, width, ...["query", "key", "value"].map((part) => `${name}.attention.self.${part}`)),
    attentionOutput: linear(width, width, `${name}.attention.output.dense`),
    attentionNorm: norm(`${name}.attention.output.LayerNorm`),
    expand: linear(width, inner, `${name}.intermediate.dense`),
    contract: linear(inner, width, `${name}.output.dense`),
    outputNorm: norm(`${name}.output.LayerNorm`),
  });

  return gpu.scope(() => {
    // Every token of a lone sentence has type 0, so that type's row is added to the positions once and for all.
    const positions = join(config.max_position_embeddings * width, "embeddings.position_embeddings.weight");
    const types = join(2 * width, "embeddings.token_type_embeddings.weight");
    gpu.elementwise("positions += types[i % width];", { positions, types: { array: types }, width: { u32: width } });

    return {
      words: join(config.vocab_size * width, "embeddings.word_embeddings.weight"),
      positions,
      embeddingNorm: norm("embeddings.LayerNorm"),
      layers: Array.from({ length: config.num_hidden_layers }, (_, index) => layer(`encoder.layer.${index}`)),
    };
  });
}
