import { assert } from "chai";
import { it } from "node:test";
import { cpu } from "sluice-gpu/cpu";
import { assertRejects } from "../../support/index.js";
import { withRuntime } from "../../support/runtimes.js";

export const ONE = { threads: 1 };

/** Takes the options of `cpu`, with those of `createRuntime` under `runtime`. */
export const withCpu = ({ runtime, ...options }, body) => withRuntime({ ...runtime, backend: cpu(options) }, body);

/** An `it` that takes `(title, options?, body)`, and hands the body a runtime. */
export function test(title, ...rest) {
  const [body, options = {}] = rest.reverse();
  it(title, () => withCpu(options, body));
}

/** Asserts that `promise` rejects with exactly one fault, which has these fields. Returns the error. */
export async function assertFault(promise, fields) {
  const error = await assertRejects(promise, "kernel-fault");
  assert.lengthOf(error.faults, 1, error.message);
  assert.deepInclude(error.faults[0], fields, error.message);
  return error;
}

/** Runs `body` on a runtime, and gives what its kernels printed. */
export async function printsOf(body, options = {}) {
  const prints = [];
  await withCpu({ ...options, onPrint: (text, place) => void prints.push({ text, place }) }, body);
  return prints;
}
