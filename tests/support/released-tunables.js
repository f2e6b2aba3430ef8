// The tunables whose winners, as release 0.1.0 exported them, are in tests/fixtures/tuning-0.1.0.json.
import { spin } from "./spinner.js";

export const [OFTEN, ONCE] = [{ passes: 40 }, { passes: 1 }];
export const DOUBLE = "y = 2 * x;";

/** Each sets y = 2x. The fixture holds hashes of their texts. */
const WORK = {
  elementwise: (gpu, args, statements) => gpu.elementwise(statements, args),
  mixed: (gpu, args, statements) => (spin(gpu, {}, args), gpu.elementwise(statements, args)),
  kernel: (gpu, args) => spin(gpu, {}, args),
  gemm: (gpu, { x, y }) => gpu.scope(() => void gpu.gemm(x, gpu.from([2]), { m: x.length, n: 1, k: 1, c: y })),
};
export const WORK_NAMES = Object.keys(WORK);

/** Its `run` returns the configuration that ran. `work` and `statements` play the part of an edit. */
export function doubler(gpu, name, { work = name, statements = DOUBLE } = {}) {
  const run = (config, args) => {
    for (let pass = 0; pass < config.passes; pass++) WORK[work](gpu, args, statements);
    return config;
  };
  return gpu.tunable({ name, configs: [OFTEN, ONCE], run });
}
