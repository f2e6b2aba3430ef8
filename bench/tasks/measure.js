// The one method for every contender. A sample is the wall time of a chain of operations with one wait at its end,
// divided by their number. The chain grows until the wait is a small part of it, and the length that suits the
// contender best is then sampled. The figure is the median, and it counts only if the last chain's result is right.
import { checkResult } from "../work/check.js";
import { makeInputs } from "../work/inputs.js";
import { median } from "./timing.js";

const LIBRARIES = {
  sluice: () => import("../contenders/sluice.js"),
  webgpu: () => import("../contenders/webgpu.js"),
  tfjs: () => import("../contenders/tfjs.js"),
  ort: () => import("../contenders/ort.js"),
  jax: () => import("../contenders/jax.js"),
  playcanvas: () => import("../contenders/playcanvas.js"),
  three: () => import("../contenders/three.js"),
  luma: () => import("../contenders/luma.js"),
};

const GROWTH = 8;
/** Above this an operation hides the host's cost, which for a peer on a slow host can be most of a millisecond. */
const HOST_BOUND_MS = 2;
/** A GPU drops to its idle clock while the host makes large inputs, and is slow to come back. */
const WARM_UP_MS = 400;
/** A slow contender gets fewer samples. */
const SAMPLING_BUDGET_MS = 1000;

/** A worker serves one contender. */
let opened;

/**
 * @typedef {object} Effort
 * @property {number} samples
 * @property {number} [count] the chain's length; without it, one is sought that lasts `sampleMs`, up to `maxCount`
 * @property {number} [sampleMs]
 * @property {number} [maxCount]
 * @property {number} [warmUpMs]
 * @property {boolean} [everyVariant]
 *
 * @typedef {object} CheckedJob
 * @property {(count: number) => Promise<number | void>} run `count` operations and a wait; gives the caller's ms
 * @property {(count: number) => unknown} check throws if the last chain's result is wrong
 * @property {() => Promise<void>} [clearOutputs]
 * @property {() => Record<string, number>} [counters]
 * @property {number} [maxCount]
 * @property {object} [tuning] passed on to the result
 */

/**
 * @param {{ library: string, options: object, work: import("../work/inputs.js").Work, effort: Effort }} request
 * @returns the fastest variant's figures with a list of all, or `{}` if the contender lacks the operation
 */
export async function* measure({ library, options, work, effort }) {
  opened ??= LIBRARIES[library]().then(({ open }) => open(options));
  const variants = (await opened)(work);
  if (variants.length === 0) return {};

  const inputs = makeInputs(work);
  const tried = [];
  let best;
  for (const { name, hostOnly, prepare } of variants) {
    if (hostOnly && best?.ms > HOST_BOUND_MS && !effort.everyVariant) continue;
    const warmUpMs = tried.length === 0 ? WARM_UP_MS : WARM_UP_MS / 8;
    const outcome = yield* measureVariant(prepare, work, inputs, { ...effort, warmUpMs }, options.isBaseline);
    tried.push({ name, ...outcome });
    if (outcome.ms < (best?.ms ?? Infinity)) best = tried.at(-1);
  }
  return { ...(best ?? tried[0]), tried };
}

async function* measureVariant(prepare, work, inputs, effort, isBaseline) {
  try {
    const job = await prepare(inputs);
    const check = async (count) => checkResult(work, inputs, { ...(await job.read()), count });
    try {
      return yield* sampleJob({ ...job, check }, effort, isBaseline);
    } finally {
      await job.dispose();
    }
  } catch (error) {
    return { error: String(error?.message || error) };
  }
}

/**
 * Yields between samples, so that contenders in other workers can take theirs.
 * @param {CheckedJob} job @param {Effort} effort
 * @param {boolean} [isBaseline] it takes the chain's length from the build before it, so that both wait as often
 */
export async function* sampleJob(job, effort, isBaseline) {
  const previousCount = yield;
  const givenCount = effort.count ?? (isBaseline ? previousCount : undefined);
  let count = givenCount || (await bestCount(job, effort));
  // A first run may compile, and so take all the time that is meant for warming up.
  await job.run(count);
  const warmUntil = performance.now() + (effort.count ? 0 : effort.warmUpMs);
  while (performance.now() < warmUntil) await job.run(count);
  // A chain that was sought at the GPU's idle clock is too short now, and its wait would weigh on the figure.
  if (!givenCount && (await sample(job, count)).ms < effort.sampleMs / 2) {
    count = await bestCount(job, effort);
    await job.run(count);
  }
  await job.clearOutputs?.();
  yield count;

  const before = job.counters?.() ?? {};
  const samples = [];
  for (let spentMs = 0; samples.length < effort.samples && spentMs < SAMPLING_BUDGET_MS; spentMs += samples.at(-1).ms) {
    samples.push(await sample(job, count));
    yield;
  }
  const counted = Object.entries(job.counters?.() ?? {}).map(([name, total]) => [name, total - before[name]]);

  await job.check(count);
  return {
    ms: median(samples.map(({ ms }) => ms)) / count,
    callerMs: median(samples.map(({ callerMs }) => callerMs)) / count,
    count,
    operations: count * samples.length,
    counted: Object.fromEntries(counted),
    tuning: job.tuning,
  };
}

async function sample(job, count) {
  const start = performance.now();
  const callerMs = await job.run(count);
  return { ms: performance.now() - start, callerMs };
}

/** Longer is not always better: jax-js's cost for each operation grows with the chain. */
async function bestCount(job, { sampleMs, maxCount }) {
  const limit = Math.min(maxCount, job.maxCount ?? Infinity);
  let best = { count: 1, msEach: Infinity };
  for (let count = 1; ;) {
    // The first run at a length compiles, and fills pools.
    await job.run(count);
    const { ms } = await sample(job, count);
    if (ms / count < best.msEach) best = { count, msEach: ms / count };
    if (ms >= 0.7 * sampleMs || count === limit) return best.count;
    count = Math.min(limit, count * GROWTH, Math.ceil((count * sampleMs) / ms));
  }
}
