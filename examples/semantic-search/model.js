// Loads a sentence-transformers model: its configuration, its tokenizer and its weights.
import { Tokenizer } from "@huggingface/tokenizers";
import { createEncoder } from "./encoder.js";
import { openSafetensors } from "./safetensors.js";
import { arrangeWeights } from "./weights.js";

/** sentence-transformers also cuts all-MiniLM-L6-v2's input here. */
const MAX_TOKENS = 256;

/**
 * @typedef {string | File[]} Source the URL of a model's folder, or the files in one
 * @typedef {Awaited<ReturnType<typeof loadModel>>} Model
 */

/**
 * @param {import("sluice-gpu").Runtime} gpu @param {Source} source
 * @param {(bytes: number, total: number) => void} [onProgress]
 */
export async function loadModel(gpu, source, onProgress) {
  const config = await withFile(source, "config.json", async (file) => {
    const config = JSON.parse(await file.text());
    if (config.model_type !== "bert" || config.hidden_act !== "gelu") throw new Error("this is not a BERT model");
    return config;
  });

  const tokenizer = await withFile(source, "tokenizer.json", async (file) => {
    return new Tokenizer(JSON.parse(await file.text()), {});
  });

  const weights = await withFile(source, "model.safetensors", async (file) => {
    // The bytes go to the GPU as they arrive, so the host never holds them all.
    const bytes = await gpu.load(file, "u8", { onProgress });
    try {
      return arrangeWeights(gpu, config, await openSafetensors(bytes));
    } finally {
      bytes.dispose();
      // Otherwise the pool would keep the file's memory for a while, in the hope of another buffer of its size.
      gpu.trim();
    }
  });

  const maxTokens = Math.min(MAX_TOKENS, config.max_position_embeddings);
  return {
    width: config.hidden_size,
    encode: createEncoder(gpu, config, weights),

    /** Text that is too long loses its end, but keeps the token that closes it. @param {string} text */
    tokenize(text) {
      const { ids } = tokenizer.encode(text);
      return ids.length > maxTokens ? [...ids.slice(0, maxTokens - 1), ids.at(-1)] : ids;
    },
  };
}

/**
 * Hands one of the model's files to `use`, and names the file in any error.
 * @template T
 * @param {Source} source @param {string} name @param {(file: Response | File) => Promise<T>} use
 */
async function withFile(source, name, use) {
  try {
    return await use(typeof source === "string" ? await download(source, name) : pick(source, name));
  } catch (cause) {
    throw new Error(`Could not load ${name}: ${cause.message}`, { cause });
  }
}

/** @param {string} folder @param {string} name */
async function download(folder, name) {
  const response = await fetch(folder.replace(/\/*$/, "/") + name);
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  return response;
}

/** @param {File[]} files @param {string} name */
function pick(files, name) {
  const file = files.find((file) => file.name === name);
  if (!file) throw new Error("the folder has no such file");
  return file;
}
