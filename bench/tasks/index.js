// Loaded on demand, so that a worker holds only the library that it measures.
const MODULES = {
  frames: () => import("./frames.js"),
  graphs: () => import("./graphs.js"),
  growth: () => import("./growth.js"),
  latency: () => import("./latency.js"),
  measure: () => import("./measure.js"),
  memory: () => import("./memory.js"),
  minilm: () => import("./minilm.js"),
  patterns: () => import("./patterns.js"),
  startup: () => import("./startup.js"),
  transfer: () => import("./transfer.js"),
};

/**
 * A task is an async function, or an async generator that yields wherever another contender may take a turn.
 * @param {string} task "module.function" @param {object} request
 * @returns {AsyncGenerator<unknown, object>} it ends with the task's result, or with `{ error }`
 */
export async function* startTask(task, request) {
  const [module, name] = task.split(".");
  try {
    const started = (await MODULES[module]())[name](request);
    return Symbol.asyncIterator in started ? yield* started : await started;
  } catch (error) {
    return { error: String(error?.message || error) };
  }
}

/** Runs a task to its end on this thread. @param {string} task @param {object} request */
export async function runTask(task, request) {
  const turns = startTask(task, request);
  let turn;
  do turn = await turns.next();
  while (!turn.done);
  return turn.value;
}
