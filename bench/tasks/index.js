// Loaded on demand, so that a worker holds only the library that it measures.
const MODULES = {
  measure: () => import("./measure.js"),
  memory: () => import("./memory.js"),
  startup: () => import("./startup.js"),
  transfer: () => import("./transfer.js"),
};

/** Gives the task's result, or `{ error }`. @param {string} task "module.function" @param {object} request */
export async function runTask(task, request) {
  const [module, name] = task.split(".");
  try {
    return await (await MODULES[module]())[name](request);
  } catch (error) {
    return { error: String(error?.message || error) };
  }
}
