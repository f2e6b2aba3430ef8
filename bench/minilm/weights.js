// Seeded weights and sentences in the shape of the sentence encoder all-MiniLM-L6-v2.
import { randomArray } from "../work/random.js";

/**
 * @typedef {import("../../examples/semantic-search/weights.js").Config} Config
 * @typedef {import("./shapes.js").Shape} Shape
 * @typedef {Record<string, { shape: number[], data: Float32Array }>} Tensors by their names in a BERT checkpoint
 */

/** @param {Pick<Shape, "layers" | "vocabulary">} shape @returns {Config} */
export const configOf = ({ layers, vocabulary }) => ({
  vocab_size: vocabulary,
  max_position_embeddings: 512,
  hidden_size: 384,
  intermediate_size: 1536,
  num_attention_heads: 12,
  num_hidden_layers: layers,
  layer_norm_eps: 1e-12,
});

/** A matrix has one row for each output. @param {Config} config @returns {Tensors} */
export function makeTensors(config) {
  const { hidden_size: width, intermediate_size: inner } = config;
  const tensors = {};
  let seed = 0;

  function add(name, shape, centre = 0) {
    const length = shape.reduce((product, extent) => product * extent);
    tensors[name] = { shape, data: randomArray(length, ++seed, (unit) => centre + (unit - 0.5) / 10) };
  }
  function addLinear(name, inputs, outputs) {
    add(`${name}.weight`, [outputs, inputs]);
    add(`${name}.bias`, [outputs]);
  }
  function addNorm(name) {
    add(`${name}.weight`, [width], 1);
    add(`${name}.bias`, [width]);
  }

  add("embeddings.word_embeddings.weight", [config.vocab_size, width]);
  add("embeddings.position_embeddings.weight", [config.max_position_embeddings, width]);
  add("embeddings.token_type_embeddings.weight", [2, width]);
  addNorm("embeddings.LayerNorm");
  for (const layer of layerNames(config)) {
    for (const part of ["query", "key", "value"]) addLinear(`${layer}.attention.self.${part}`, width, width);
    addLinear(`${layer}.attention.output.dense`, width, width);
    addNorm(`${layer}.attention.output.LayerNorm`);
    addLinear(`${layer}.intermediate.dense`, width, inner);
    addLinear(`${layer}.output.dense`, inner, width);
    addNorm(`${layer}.output.LayerNorm`);
  }
  return tensors;
}

/** @param {Config} config */
export const layerNames = (config) =>
  Array.from({ length: config.num_hidden_layers }, (_, index) => `encoder.layer.${index}`);

/**
 * Two sentences take turns, so that reading a neighbour's rows gives a wrong result. The second is shorter, so that a
 * missing mask does too.
 * @param {Shape} shape
 */
export function makeSentences({ vocabulary, sentences, tokens }) {
  const sentence = (length, seed) => [...randomArray(length, seed, (unit) => unit * vocabulary, Uint32Array)];
  const pair = [sentence(tokens, 1), sentence(Math.floor(tokens / 2) + 1, 2)];
  return Array.from({ length: sentences }, (_, index) => pair[index % 2]);
}
