// The same encoder as an ONNX graph, from token ids and their mask to unit vectors.
import { layerNames } from "./weights.js";

/** The first that has LayerNormalization. */
const OPSET = 17;
const FUSED_DOMAIN = "com.microsoft";
const FLOAT32 = 1;

/**
 * How the layers are spelled. "standard" is what PyTorch exports, and leaves fusing to the session's optimiser. The
 * others are what ORT's offline optimiser for transformers makes, with either of its attention operators.
 */
export const STYLES = ["standard", "Attention", "MultiHeadAttention"];

/**
 * The shapes are fixed, which spares ORT all arithmetic on them, and the inputs are int32, which its GPU kernels take.
 * @param {import("./weights.js").Config} config @param {import("./weights.js").Tensors} tensors
 * @param {import("./shapes.js").Shape} shape @param {string} style one of STYLES
 * @returns the argument of `encodeModel`, whose externals also have their data
 */
export function encoderGraph(config, tensors, { sentences, tokens }, style) {
  const { hidden_size: width, num_attention_heads: heads, layer_norm_eps: epsilon } = config;
  const isFused = style !== "standard";
  const [nodes, externals, scalars] = [[], [], {}];

  // Each of these adds to the graph, and gives the name of the new value.
  function op(type, inputs, attributes, domain) {
    nodes.push({ op: type, inputs, output: `value${nodes.length}`, attributes, domain });
    return nodes.at(-1).output;
  }
  function constant({ shape, data }) {
    externals.push({ name: `weight${externals.length}`, type: "float32", shape, data });
    return externals.at(-1).name;
  }
  function integers(...values) {
    scalars[`list${values}`] = values;
    return `list${values}`;
  }
  const fused = (type, inputs, attributes) => op(type, inputs, attributes, FUSED_DOMAIN);
  const number = (value) => constant({ shape: [], data: Float32Array.of(value) });
  const matrixOf = (...names) => constant(transposed(joined(names.map((name) => tensors[`${name}.weight`]))));
  const biasOf = (...names) => constant(joined(names.map((name) => tensors[`${name}.bias`])));
  const normOf = (name) => [constant(tensors[`${name}.weight`]), biasOf(name)];
  const product = (x, name) => op("MatMul", [x, matrixOf(name)]);
  const linear = (x, name) => op("Add", [product(x, name), biasOf(name)]);
  const normalise = (x, name) => op("LayerNormalization", [x, ...normOf(name)], { epsilon });

  function embed() {
    const [words, positions, types] = ["word", "position", "token_type"].map(
      (table) => tensors[`embeddings.${table}_embeddings.weight`],
    );
    // The positions and the token type are summed beforehand, as they are for Sluice.
    const data = positions.data.slice(0, tokens * width).map((value, i) => value + types.data[i % width]);
    const sum = op("Add", [op("Gather", [constant(words), "ids"]), constant({ shape: [tokens, width], data })]);
    return normalise(sum, "embeddings.LayerNorm");
  }

  /** The fused operators take no padding mask on WebGPU, but do take this, with a row for each query. */
  function scoreBiasOf(mask) {
    const padding = op("Sub", [number(1), op("Reshape", [mask, integers(sentences, 1, 1, tokens)])]);
    const bias = op("Mul", [padding, number(-10_000)]);
    return isFused ? op("Expand", [bias, integers(sentences, 1, tokens, tokens)]) : bias;
  }

  function attend(x, layer, scoreBias) {
    const parts = ["query", "key", "value"].map((part) => `${layer}.attention.self.${part}`);
    if (style === "Attention") {
      return fused(style, [x, matrixOf(...parts), biasOf(...parts), "", "", scoreBias], { num_heads: heads });
    }
    if (style === "MultiHeadAttention") {
      // It takes more launches to add the biases itself.
      return fused(style, [...parts.map((name) => linear(x, name)), "", "", scoreBias], { num_heads: heads });
    }
    const byHead = (name, perm) =>
      op("Transpose", [op("Reshape", [linear(x, name), integers(sentences, tokens, heads, width / heads)])], { perm });
    const scores = op("MatMul", [byHead(parts[0], [0, 2, 1, 3]), byHead(parts[1], [0, 2, 3, 1])]);
    const shares = op("Softmax", [op("Add", [op("Div", [scores, number(Math.sqrt(width / heads))]), scoreBias])]);
    const context = op("Transpose", [op("MatMul", [shares, byHead(parts[2], [0, 2, 1, 3])])], { perm: [0, 2, 1, 3] });
    return op("Reshape", [context, integers(sentences, tokens, width)]);
  }

  function addAndNormalise(x, residual, block) {
    const [dense, norm] = [`${block}.dense`, `${block}.LayerNorm`];
    if (!isFused) return normalise(op("Add", [linear(x, dense), residual]), norm);
    return fused("SkipLayerNormalization", [product(x, dense), residual, ...normOf(norm), biasOf(dense)], { epsilon });
  }

  function expand(x, name) {
    if (isFused) return fused("BiasGelu", [product(x, name), biasOf(name)]);
    const y = linear(x, name);
    const erf = op("Erf", [op("Div", [y, number(Math.SQRT2)])]);
    return op("Mul", [op("Mul", [y, op("Add", [erf, number(1)])]), number(0.5)]);
  }

  /** As for Sluice, the sum stands for the mean, since both give one unit vector. */
  function pool(x, mask) {
    const real = op("Mul", [x, op("Reshape", [mask, integers(sentences, tokens, 1)])]);
    const sum = op("ReduceSum", [real, integers(1)], { keepdims: 0 });
    return op("Div", [sum, op("ReduceL2", [sum], { axes: [1] })]);
  }

  const mask = op("Cast", ["mask"], { to: FLOAT32 });
  const scoreBias = scoreBiasOf(mask);
  let x = embed();
  for (const layer of layerNames(config)) {
    x = addAndNormalise(attend(x, layer, scoreBias), x, `${layer}.attention.output`);
    x = addAndNormalise(expand(x, `${layer}.intermediate.dense`), x, `${layer}.output`);
  }
  const outputs = [{ name: pool(x, mask), type: "float32", shape: [sentences, width] }];
  const inputs = ["ids", "mask"].map((name) => ({ name, type: "int32", shape: [sentences, tokens] }));
  return { nodes, inputs, outputs, scalars, externals, opset: OPSET };
}

/** Joins tensors of one shape along their first axis. */
function joined(tensors) {
  const [{ shape, data: first }] = tensors;
  const data = new Float32Array(tensors.length * first.length);
  tensors.forEach((tensor, index) => data.set(tensor.data, index * first.length));
  return { shape: shape.with(0, tensors.length * shape[0]), data };
}

function transposed({ shape: [rows, columns], data }) {
  const result = new Float32Array(data.length);
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) result[column * rows + row] = data[row * columns + column];
  }
  return { shape: [columns, rows], data: result };
}
