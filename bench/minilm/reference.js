// The encoder on the host, in f64, with one array for each token. It has no batches, and so no padding and no mask.
import { configOf, layerNames, makeSentences, makeTensors } from "./weights.js";

/** The embeddings of a benchmark's sentences, one after another. @param {import("./shapes.js").Shape} shape */
export function expectedEmbeddings(shape) {
  const config = configOf(shape);
  const tensors = makeTensors(config);
  const sentences = makeSentences(shape);
  const known = new Map([...new Set(sentences)].map((ids) => [ids, referenceEmbedding(config, tensors, ids)]));
  return Float64Array.from(sentences.flatMap((ids) => [...known.get(ids)]));
}

/** @param {import("./weights.js").Config} config @param {import("./weights.js").Tensors} tensors @param {number[]} ids */
export function referenceEmbedding(config, tensors, ids) {
  const width = config.hidden_size;
  const pairOf = (name) => [tensors[`${name}.weight`].data, tensors[`${name}.bias`].data];
  const linear = (input, name) => multiply(input, ...pairOf(name));
  const norm = (input, name) => normalise(input, ...pairOf(name), config.layer_norm_eps);
  const rowOf = (table, index) =>
    Float64Array.from(
      tensors[`embeddings.${table}_embeddings.weight`].data.subarray(index * width, (index + 1) * width),
    );

  let tokens = ids.map((id, position) =>
    norm([rowOf("word", id), rowOf("position", position), rowOf("token_type", 0)].reduce(add), "embeddings.LayerNorm"),
  );
  for (const layer of layerNames(config)) {
    const project = (part) => tokens.map((token) => linear(token, `${layer}.attention.self.${part}`));
    const contexts = attend(project("query"), project("key"), project("value"), width / config.num_attention_heads);
    tokens = tokens.map((token, index) => {
      const mixed = linear(contexts[index], `${layer}.attention.output.dense`);
      const attended = norm(add(token, mixed), `${layer}.attention.output.LayerNorm`);
      const expanded = linear(attended, `${layer}.intermediate.dense`).map(gelu);
      return norm(add(attended, linear(expanded, `${layer}.output.dense`)), `${layer}.output.LayerNorm`);
    });
  }
  const mean = tokens.reduce(add).map((total) => total / tokens.length);
  const length = Math.hypot(...mean);
  return mean.map((value) => value / length);
}

const add = (a, b) => a.map((value, index) => value + b[index]);
const sum = (values) => values.reduce((total, value) => total + value, 0);

/** Nearly all the time goes here, and four rows at once keep the processor busier than one. */
function multiply(input, matrix, bias) {
  const { length } = input;
  const output = new Float64Array(bias);
  for (let row = 0; row < output.length; row += 4) {
    let first = 0;
    let second = 0;
    let third = 0;
    let fourth = 0;
    for (let i = 0, at = row * length; i < length; i++, at++) {
      const value = input[i];
      first += value * matrix[at];
      second += value * matrix[at + length];
      third += value * matrix[at + 2 * length];
      fourth += value * matrix[at + 3 * length];
    }
    output[row] += first;
    output[row + 1] += second;
    output[row + 2] += third;
    output[row + 3] += fourth;
  }
  return output;
}

function normalise(values, gain, bias, epsilon) {
  const mean = sum(values) / values.length;
  const deviation = Math.sqrt(sum(values.map((value) => (value - mean) ** 2)) / values.length + epsilon);
  return values.map((value, index) => ((value - mean) / deviation) * gain[index] + bias[index]);
}

function attend(queries, keys, values, headWidth) {
  return queries.map((query) => {
    const context = new Float64Array(query.length);
    for (let head = 0; head < query.length; head += headWidth) {
      const shares = keys.map((key) => {
        let score = 0;
        for (let i = head; i < head + headWidth; i++) score += query[i] * key[i];
        return Math.exp(score / Math.sqrt(headWidth));
      });
      const total = sum(shares);
      values.forEach((value, token) => {
        for (let i = head; i < head + headWidth; i++) context[i] += (shares[token] / total) * value[i];
      });
    }
    return context;
  });
}

/** x times the normal distribution function, by its power series, where the kernel uses a fitted formula. */
function gelu(x) {
  let series = 0;
  for (let term = x, odd = 3; series + term !== series; odd += 2) {
    series += term;
    term *= (x * x) / odd;
  }
  return x * (0.5 + (series * Math.exp((-x * x) / 2)) / Math.sqrt(2 * Math.PI));
}
