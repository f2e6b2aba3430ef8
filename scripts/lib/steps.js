import { announce, Failure } from "./command.js";

/** Runs every step, also after one has failed, and then names those that did. @param {[string, () => unknown][]} steps */
export async function runAll(steps) {
  const failed = [];
  for (const [name, step] of steps) {
    announce(name);
    try {
      await step();
    } catch (error) {
      console.error(error instanceof Failure ? error.message : error);
      failed.push(name);
    }
  }
  if (failed.length > 0) throw new Failure(`failed: ${failed.join(", ")}`);
}
