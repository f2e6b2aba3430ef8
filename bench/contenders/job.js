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
 * @property {() => Promise<{ output: ArrayLike<number>, lastInput?: ArrayLike<number> }>} read after the last run
 * @property {() => unknown} dispose
 * @property {() => Promise<void>} [clearOutputs] so that the warm-up's result cannot pass for a timed one
 * @property {number} [maxCount]
 * @property {() => Record<string, number>} [counters] totals that should stay level in steady state
 * @property {object} [tuning]
 */

const HELD_BYTES_LIMIT = 2 ** 32;

/** The longest chain for a library that holds every output until the wait. */
export const countThatFits = (work) => Math.floor(HELD_BYTES_LIMIT / (4 * elementsOf(outputShape(work))));

/** A product is checked against the input that it was given, which in a chain only the contender has. */
export const needsLastInput = (work) => work.op === "gemm" && isChained(work);

/**
 * The job of a library whose every call allocates its output. Each output is released as soon as it can be.
 * @template T
 * @param {import("../work/inputs.js").Work} work
 * @param {object} library
 * @param {T[]} library.inputs
 * @param {(x: T) => T} library.step
 * @param {(tensor: T) => void} library.release
 * @param {(last: T) => Promise<unknown>} library.wait
 * @param {(tensor: T) => Promise<ArrayLike<number>>} library.download
 * @returns {Job}
 */
export function eagerJob(work, { inputs, step, release, wait, download }) {
  const chained = isChained(work);
  const [first] = inputs;
  let input = first;
  let output;

  function reset() {
    if (input !== first) release(input);
    if (output) release(output);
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
          release(output);
        }
        output = step(input);
      }
      const callerMs = performance.now() - start;
      await wait(output);
      return callerMs;
    },
    read: async () => ({
      output: await download(output),
      lastInput: needsLastInput(work) ? await download(input) : undefined,
    }),
    dispose() {
      reset();
      for (const tensor of inputs) release(tensor);
    },
  };
}
