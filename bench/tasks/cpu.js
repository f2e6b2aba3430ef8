import { cpu } from "sluice-gpu/cpu";
import { WgslExec, WgslParser } from "wgsl_reflect/wgsl_reflect.module.js";
import { checkNear } from "../work/check.js";
import { randomArray } from "../work/random.js";
import SAXPY from "../work/saxpy.wgsl";
import TILED_PRODUCT from "../work/tiled-product.wgsl";
import { withRuntime } from "./runtime.js";
import { median, timed } from "./timing.js";

const SAMPLES = 7;
const SAXPY_WORKGROUP_SIZE = 256;
const FACTOR = 3;

/** Small integers keep every product and sum exact, so results must equal those of JS. */
const integers = (length, seed) => randomArray(length, seed, (unit) => Math.floor(unit * 16) - 8);

/**
 * The median ms of `run`, after one warm-up. Each round starts from fresh data, and has its result checked.
 * @param {{ reset(): unknown, run(): Float32Array | Promise<Float32Array>, expected: Float32Array }} job
 */
async function checkedTime({ reset, run, expected }) {
  const times = [];
  for (let round = 0; round <= SAMPLES; round++) {
    await reset();
    let output;
    times.push(await timed(async () => (output = await run())));
    checkNear(output, expected, 0);
  }
  return median(times.slice(1));
}

function saxpyData(threads) {
  const [x, y] = [integers(threads, 1), integers(threads, 2)];
  return { x, y, expected: y.map((value, i) => FACTOR * x[i] + value) };
}

/** Times a launch and the read of `output`, which holds `initial` before each. */
function timeLaunch(gpu, launch, output, initial, expected) {
  const reset = () => (output.write(initial), gpu.sync());
  return checkedTime({ reset, run: () => (launch(), output.read()), expected });
}

export const saxpy = ({ threads, checks }) =>
  withRuntime({ backend: cpu({ checks }) }, async (gpu) => {
    const { x, y, expected } = saxpyData(threads);
    const kernel = gpu.kernel(SAXPY);
    const args = { scale: { a: FACTOR }, x: gpu.from(x), y: gpu.from(y) };
    return { threads, ms: await timeLaunch(gpu, () => kernel.launch(args, { threads }), args.y, y, expected) };
  });

export async function wgslExecSaxpy({ threads }) {
  const { x, y, expected } = saxpyData(threads);
  const interpreter = new WgslExec(new WgslParser().parse(SAXPY));
  const output = new Float32Array(threads);
  function run() {
    const bindGroups = { 0: { 0: new Float32Array([FACTOR]), 1: x, 2: output } };
    interpreter.dispatchWorkgroups("saxpy", Math.ceil(threads / SAXPY_WORKGROUP_SIZE), bindGroups);
    return output;
  }
  return { threads, ms: await checkedTime({ reset: () => output.set(y), run, expected }) };
}

/** @param {{ side: number, checks?: boolean }} request `side` is a multiple of 16 */
export const tiledProduct = ({ side, checks }) =>
  withRuntime({ backend: cpu({ checks }) }, async (gpu) => {
    const threads = side * side;
    const [a, b, zeros] = [integers(threads, 1), integers(threads, 2), new Float32Array(threads)];
    const expected = zeros.map((_, i) => {
      const row = a.subarray(i - (i % side)).subarray(0, side);
      return row.reduce((sum, value, k) => sum + value * b[k * side + (i % side)], 0);
    });
    const kernel = gpu.kernel(TILED_PRODUCT);
    const args = { side, a: gpu.from(a), b: gpu.from(b), c: gpu.from(zeros) };
    const launch = () => kernel.launch(args, { threads: [side, side] });
    return { threads, ms: await timeLaunch(gpu, launch, args.c, zeros, expected) };
  });
