// The encoder on the host, in f64, with one array for each token.
import { HEAD_SIZE, HIDDEN, makeSentences, makeWeights } from "./weights.js";

/** The embedding of the first sentence. @param {import("./weights.js").Shape} shape */
export function firstEmbedding(shape) {
  const { words, positions, tokenTypes, norm, layers } = makeWeights(shape);
  const rowOf = (table, index) => Float64Array.from(table.subarray(index * HIDDEN, (index + 1) * HIDDEN));
  let tokens = makeSentences(shape)[0].map((word, position) =>
    normalise([rowOf(words, word), rowOf(positions, position), rowOf(tokenTypes, 0)].reduce(add), norm),
  );
  for (const layer of layers) {
    const contexts = attend(tokens.map((token) => linear(token, layer.queryKeyValue)));
    tokens = tokens.map((token, index) => {
      const attended = normalise(add(token, linear(contexts[index], layer.attentionOutput)), layer.attentionNorm);
      const expanded = linear(attended, layer.expand).map(gelu);
      return normalise(add(attended, linear(expanded, layer.contract)), layer.outputNorm);
    });
  }
  const total = tokens.reduce(add);
  const length = Math.hypot(...total);
  return total.map((value) => value / length);
}

const add = (a, b) => a.map((value, index) => value + b[index]);
const sum = (values) => values.reduce((total, value) => total + value, 0);

function linear(input, { matrix, bias }) {
  const output = Float64Array.from(bias);
  for (let row = 0; row < output.length; row++) {
    let total = 0;
    for (let i = 0, start = row * input.length; i < input.length; i++) total += input[i] * matrix[start + i];
    output[row] += total;
  }
  return output;
}

function normalise(values, { gamma, beta }) {
  const mean = sum(values) / values.length;
  const deviation = Math.sqrt(sum(values.map((value) => (value - mean) ** 2)) / values.length + 1e-12);
  return values.map((value, index) => ((value - mean) / deviation) * gamma[index] + beta[index]);
}

/** @param {Float64Array[]} projections each token's query, key and value, side by side */
function attend(projections) {
  return projections.map((own) => {
    const context = new Float64Array(HIDDEN);
    for (let head = 0; head < HIDDEN; head += HEAD_SIZE) {
      const shares = projections.map((other) => {
        let score = 0;
        for (let i = head; i < head + HEAD_SIZE; i++) score += own[i] * other[HIDDEN + i];
        return Math.exp(score / Math.sqrt(HEAD_SIZE));
      });
      const total = sum(shares);
      projections.forEach((other, token) => {
        for (let i = head; i < head + HEAD_SIZE; i++) context[i] += (shares[token] / total) * other[2 * HIDDEN + i];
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
