// A tiny model with seeded weights, in the files of a real one.
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { referenceEmbedding } from "../../../bench/minilm/reference.js";
import { makeTensors } from "../../../bench/minilm/weights.js";

const [UNKNOWN, OPENING, CLOSING] = ["[UNK]", "[CLS]", "[SEP]"];
const WORDS = "the a cat dog bird sat ran flew on under mat roof tree".split(" ");
const VOCABULARY = ["[PAD]", UNKNOWN, OPENING, CLOSING, ...WORDS];
const idOf = (token) => VOCABULARY.indexOf(VOCABULARY.includes(token) ? token : UNKNOWN);

export const config = {
  model_type: "bert",
  hidden_act: "gelu",
  vocab_size: VOCABULARY.length,
  max_position_embeddings: 48,
  hidden_size: 128,
  intermediate_size: 64,
  num_attention_heads: 4,
  num_hidden_layers: 2,
  layer_norm_eps: 1e-12,
};

const tensors = makeTensors(config);
// At their seeded size, attention would be nearly even and GELU nearly straight, which would hide mistakes in both.
for (const [name, tensor] of Object.entries(tensors)) {
  if (/^encoder.*(self\.\w+|dense)\.weight$/.test(name)) tensor.data = tensor.data.map((value) => 4 * value);
}

const tokenizer = {
  added_tokens: [],
  normalizer: { type: "BertNormalizer", lowercase: true },
  pre_tokenizer: { type: "BertPreTokenizer" },
  post_processor: { type: "BertProcessing", cls: [OPENING, idOf(OPENING)], sep: [CLOSING, idOf(CLOSING)] },
  decoder: null,
  model: {
    type: "WordPiece",
    unk_token: UNKNOWN,
    continuing_subword_prefix: "##",
    vocab: Object.fromEntries(VOCABULARY.map((token, id) => [token, id])),
  },
};

/** The header's length leaves every tensor at an offset where WebGPU cannot bind it. */
function safetensorsOf(tensors) {
  const header = { __metadata__: { format: "pt" } };
  let end = 0;
  for (const [name, { shape, data }] of Object.entries(tensors)) {
    header[name] = { dtype: "F32", shape, data_offsets: [end, (end += data.byteLength)] };
  }
  const json = JSON.stringify(header);
  const text = Buffer.from(json.padEnd(256 * Math.ceil(json.length / 256)));
  const parts = [BigUint64Array.of(BigInt(text.length)), text, ...Object.values(tensors).map(({ data }) => data)];
  return Buffer.concat(parts.map((part) => Buffer.from(part.buffer, part.byteOffset, part.byteLength)));
}

export const files = {
  "config.json": JSON.stringify(config),
  "tokenizer.json": JSON.stringify(tokenizer),
  "model.safetensors": safetensorsOf(tensors),
};

/** @param {string} folder @param {Record<string, string | Uint8Array>} contents by path */
export function writeFolder(folder, contents) {
  for (const [name, content] of Object.entries(contents)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
}

/** Text of so many words from the vocabulary. @param {number} words @param {number} [first] */
export const sentenceOf = (words, first = 0) =>
  Array.from({ length: words }, (_, index) => WORDS[(first + index * (1 + (first % 5))) % WORDS.length]).join(" ");

/** It is found without the example's tokenizer or encoder. @param {string} text */
export function expectedEmbedding(text) {
  const words = (text.toLowerCase().match(/\w+|\S/g) ?? []).slice(0, config.max_position_embeddings - 2);
  return referenceEmbedding(config, tensors, [OPENING, ...words, CLOSING].map(idOf));
}

/** The five best, from the best down. @param {string[]} documents @param {string} query */
export function expectedMatches(documents, query) {
  const wanted = expectedEmbedding(query);
  const scoreOf = (text) => expectedEmbedding(text).reduce((sum, value, index) => sum + value * wanted[index], 0);
  const matches = documents.map((text) => ({ text, score: scoreOf(text) }));
  return matches.sort((a, b) => b.score - a.score).slice(0, 5);
}
