import { elementsOf, isChained, outputShape } from "../work/inputs.js";

/**
 * A contender is a module with `open(options): Promise<Contender>`.
 * @typedef {(work: import("../work/inputs.js").Work) => Variant[]} Contender no variants: it lacks the operation
 *
 * @typedef {object} Variant one setting of a contender; the fastest is the one reported
 * @property {string} [name]
 * @property {boolean} [hostOnly] it changes only the host's cost, so it is not tried for long operations
 * @property {(inputs: import("../work/inputs.js").Input[]) => Job | Promise<Job>} prepare
 *
 * @typedef {object} Job inputs on the GPU, ready to be timed
 * @property {(count: number) => Promise<number | void>} run `count` operations and one wait; gives the caller's ms
 * @property {() => Promise<Result>} read after the last run
 * @property {() => unknown} dispose
 * @property {() => Promise<void>} [clearOutputs] so that the warm-up's result cannot pass for a timed one
 * @property {number} [maxCount]
 * @property {() => Record<string, number>} [counters] totals that should stay level in steady state
 * @property {object} [tuning]
 *
 * @typedef {object} Result
 * @property {ArrayLike<number>} output
 * @property {ArrayLike<number>} [second] the indices of a top k, or the count of a compaction
 * @property {ArrayLike<number>} [lastInput]
 * @property {boolean} [hasRoundedInput] the setting rounds `x` to 8 bits, so its result is allowed more error
 */

const HELD_BYTES_LIMIT = 2 ** 32;

/** The longest chain for a library that holds every output until the wait. */
export function countThatFits(work) {
  // Peers take a top k from a sort of keys and indices, which they hold as well.
  const elements = work.op === "topK" ? 2 * work.length : elementsOf(outputShape(work));
  return Math.floor(HELD_BYTES_LIMIT / (4 * elements));
}

/**
 * The variants for work that would hold the GPU for minutes, which nothing can cancel. The report gives the reason.
 * @param {string} reason @returns {Variant[]}
 */
export const notRun = (reason) => [{ prepare: () => Promise.reject(new Error(`not run: ${reason}`)) }];

/** A product is checked against the input that it was given, which in a chain only the contender has. */
export const needsLastInput = (work) => work.op === "gemm" && isChained(work);

/**
 * The job of a library whose every call allocates its output. Each output is released as soon as it can be.
 * @template T
 * @param {import("../work/inputs.js").Work} work
 * @param {object} library
 * @param {T[]} library.inputs
 * @param {(x: T) => T | T[]} library.step it may give a second result
 * @param {(tensor: T) => void} library.release
 * @param {(last: T | T[]) => Promise<unknown>} library.wait
 * @param {(tensor: T) => Promise<ArrayLike<number>>} library.download
 * @returns {Job}
 */
export function eagerJob(work, { inputs, step, release, wait, download }) {
  const chained = isChained(work);
  const [first] = inputs;
  let input = first;
  let output;
  const releaseOutput = () => (Array.isArray(output) ? output.forEach((part) => release(part)) : release(output));

  function reset() {
    if (input !== first) release(input);
    if (output) releaseOutput();
    [input, output] = [first, undefined];
  }

  return {
    async run(count) {
      reset();
      const start = performance.now();
      output = step(input);
      for (let i = 1; i < count; i++) {
        if (chained) {
          if (input !== first) release(input);
          input = output;
        } else {
          releaseOutput();
        }
        output = step(input);
      }
      const callerMs = performance.now() - start;
      await wait(output);
      return callerMs;
    },
    async read() {
      const [main, second] = Array.isArray(output) ? output : [output];
      return {
        output: await download(main),
        second: second && (await download(second)),
        lastInput: needsLastInput(work) ? await download(input) : undefined,
      };
    },
    dispose() {
      reset();
      for (const tensor of inputs) release(tensor);
    },
  };
}

/**
 * The `run` of a library that writes into outputs made beforehand, and leaves it to the caller when to submit.
 * @param {number} batchSize @param {() => Promise<unknown>} wait
 * @param {(count: number) => void} submit records so many operations, and submits them
 * @returns {Job["run"]}
 */
export const batchedRun = (batchSize, wait, submit) => async (count) => {
  const start = performance.now();
  for (let done = 0; done < count; done += batchSize) submit(Math.min(batchSize, count - done));
  const callerMs = performance.now() - start;
  await wait();
  return callerMs;
};
