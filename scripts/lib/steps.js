import { announce, Failure } from "./command.js";

/** @param {number} ms */
function minutesAndSeconds(ms) {
  const seconds = Math.round(ms / 1000);
  return [Math.floor(seconds / 60), seconds % 60].map((part) => String(part).padStart(2, "0")).join(":");
}

/**
 * Runs every step, also after one has failed, and then lists each with its time.
 * @param {[string, () => unknown][]} steps
 */
export async function runAll(steps) {
  const outcomes = [];
  for (const [name, step] of steps) {
    announce(name);
    const began = performance.now();
    let hasFailed = false;
    try {
      await step();
    } catch (error) {
      console.error(error instanceof Failure ? error.message : error);
      hasFailed = true;
    }
    outcomes.push({ name, hasFailed, ms: performance.now() - began });
  }

  console.log("\nmm:ss");
  for (const { name, hasFailed, ms } of outcomes) {
    console.log(`${minutesAndSeconds(ms)}  ${hasFailed ? "FAILED" : "passed"}  ${name}`);
  }
  console.log(`${minutesAndSeconds(outcomes.reduce((sum, { ms }) => sum + ms, 0))}  in all\n`);
  const failed = outcomes.filter(({ hasFailed }) => hasFailed).map(({ name }) => name);
  if (failed.length > 0) throw new Failure(`failed: ${failed.join(", ")}`);
}
