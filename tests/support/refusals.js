// A runtime remembers more about a kernel once it has run, so a check that holds at first may be skipped later.
import { assert } from "chai";
import { assertThrows } from "./index.js";

/** What a refused call must leave as it was. */
function stateOf(gpu) {
  const { handles, bytesInUse, launches } = gpu.stats();
  return { handles, bytesInUse, launches };
}

function assertOneRefused(gpu, code, [call, ...mentions], when) {
  const before = stateOf(gpu);
  const where = `${call}, ${when}`;
  try {
    const { message } = assertThrows(call, code);
    for (const mention of mentions) assert.include(message, mention);
  } catch (error) {
    error.message = `${where}: ${error.message}`;
    throw error;
  }
  assert.deepEqual(stateOf(gpu), before, where);
}

/**
 * Asserts that each call is refused and changes nothing: before its kernel has compiled, straight after that kernel
 * has launched, and while a rehearsal is recording.
 * @param {() => unknown} accepted a call like the refused ones that succeeds, and whose kernel has not compiled yet
 * @param {Record<string, [call: () => unknown, ...mentions: string[]][]>} refusals by error code; the message must
 *   contain each of `mentions`, in any order
 */
export async function assertRefused(gpu, accepted, refusals) {
  const rows = Object.entries(refusals).flatMap(([code, rows]) => rows.map((row) => [code, row]));
  const compiledBefore = gpu.stats().pipelinesCompiled;
  for (const [code, row] of rows) assertOneRefused(gpu, code, row, "on a cold kernel");

  const accept = () => gpu.scope(() => void accepted());
  accept();
  await gpu.sync();
  assert.isAbove(gpu.stats().pipelinesCompiled, compiledBefore, "the kernel must start cold");
  for (const [code, row] of rows) {
    accept();
    assertOneRefused(gpu, code, row, "after a launch");
  }

  await gpu.rehearse(() => rows.forEach(([code, row]) => assertOneRefused(gpu, code, row, "in a rehearsal")));
  accept();
  await gpu.sync();
}

/** A function that launches `kernel` with `args`, of which its first parameter replaces some. */
export function launcher(kernel, args) {
  return (changes, grid = { threads: 1 }) => kernel.launch({ ...args, ...changes }, grid);
}
