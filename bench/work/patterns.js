// Small calls that real programs make all the time. The data are small integers, so every result is exact.
import ADD_NUMBER from "./add-number.wgsl";
import { checkNear } from "./check.js";
import { randomArray } from "./random.js";

const LENGTH = 256;
const GRID = { threads: LENGTH };
const SIDE = 64;

const integers = (length, seed = 1) => randomArray(length, seed, (unit) => Math.ceil(100 * unit));
const shifted = (values, shift) => values.map((value) => value + shift);
const expect = async (buffer, expected) => checkNear(await buffer.read(), expected, 0);

/**
 * @typedef {object} Pattern
 * @property {(index: number) => unknown} step what is timed; `index` counts from 0 in each chain
 * @property {(last: number) => unknown} check throws if the step with that index has left a wrong result
 */

/** What most patterns work on. `wide` is twice as long as `x` and `y`, and begins with the data of `x`. */
function operands(gpu) {
  const wideData = integers(2 * LENGTH);
  const data = wideData.slice(0, LENGTH);
  const [x, y, wide] = [gpu.from(data), gpu.zeros("f32", LENGTH), gpu.from(wideData)];
  return { kernel: gpu.kernel(ADD_NUMBER), data, wideData, x, y, wide };
}

/** @returns {Pattern} */
function onCount(gpu, maxThreads) {
  const { kernel, data, x, y } = operands(gpu);
  const grid = { threads: gpu.from([LENGTH], "u32"), maxThreads };
  return {
    step: (shift) => kernel.launch({ shift, x, y }, grid),
    check: (shift) => expect(y, shifted(data, shift)),
  };
}

/** @type {Record<string, (gpu: any, sizes: { distinctBuffers: number }) => Pattern>} */
export const PATTERNS = {
  "launch with a number"(gpu) {
    const { kernel, data, x, y } = operands(gpu);
    return {
      step: (shift) => kernel.launch({ shift, x, y }, GRID),
      check: (shift) => expect(y, shifted(data, shift)),
    };
  },

  "launch over many buffers"(gpu, { distinctBuffers }) {
    const { kernel, y } = operands(gpu);
    const inputs = Array.from({ length: distinctBuffers }, (_, seed) => gpu.from(integers(LENGTH, seed)));
    // It goes on across chains, so that short ones use every buffer too.
    let current = 0;
    return {
      step: (shift) => kernel.launch({ shift, x: inputs[(current = (current + 1) % distinctBuffers)], y }, GRID),
      check: (shift) => expect(y, shifted(integers(LENGTH, current), shift)),
    };
  },

  "launch on a view at offset 4"(gpu) {
    const { kernel, wideData, wide, y } = operands(gpu);
    return {
      step: (shift) => kernel.launch({ shift, x: wide.view(1, LENGTH), y }, GRID),
      check: (shift) => expect(y, shifted(wideData.slice(1, 1 + LENGTH), shift)),
    };
  },

  "launch between two halves"(gpu) {
    const { kernel, data, wide } = operands(gpu);
    return {
      step: (shift) => kernel.launch({ shift, x: wide.view(0, LENGTH), y: wide.view(LENGTH, LENGTH) }, GRID),
      check: (shift) => expect(wide, [...data, ...shifted(data, shift)]),
    };
  },

  "launch on a count of at most 2²⁰": (gpu) => onCount(gpu, 2 ** 20),
  "launch on a count of at most 2²¹, which is indirect": (gpu) => onCount(gpu, 2 ** 21),

  "write 1 KiB, then launch"(gpu) {
    const { kernel, data, x, y } = operands(gpu);
    return {
      step(index) {
        data[0] = index;
        x.write(data);
        kernel.launch({ shift: 1, x, y }, GRID);
      },
      check: () => expect(y, shifted(data, 1)),
    };
  },

  "elementwise of 256"(gpu) {
    const { data, x, y } = operands(gpu);
    return {
      step: (shift) => gpu.elementwise("y = x + shift;", { shift, x, y }),
      check: (shift) => expect(y, shifted(data, shift)),
    };
  },

  "elementwise on a view at offset 4"(gpu) {
    const { wideData, wide, y } = operands(gpu);
    return {
      step: (shift) => gpu.elementwise("y = x + shift;", { shift, x: wide.view(1, LENGTH), y }),
      check: (shift) => expect(y, shifted(wideData.slice(1, 1 + LENGTH), shift)),
    };
  },

  "reduce of 256"(gpu) {
    const { data, x } = operands(gpu);
    let sum;
    return {
      step() {
        sum?.dispose();
        sum = gpu.reduce(x, "sum");
      },
      check: () => expect(sum, [data.reduce((total, value) => total + value)]),
    };
  },

  "gemm of 64³ into c"(gpu) {
    const [left, right] = [1, 2].map((seed) => integers(SIDE * SIDE, seed));
    const [a, b, c] = [gpu.from(left), gpu.from(right), gpu.zeros("f32", SIDE * SIDE)];
    const productAt = (_, index) => {
      const [row, column] = [Math.floor(index / SIDE), index % SIDE];
      const leftRow = left.subarray(row * SIDE, (row + 1) * SIDE);
      return leftRow.reduce((total, value, inner) => total + value * right[inner * SIDE + column], 0);
    };
    return {
      step: () => gpu.gemm(a, b, { m: SIDE, n: SIDE, k: SIDE, c }),
      check: () => expect(c, Array.from({ length: c.length }, productAt)),
    };
  },

  "kernel(text, { constants })"(gpu) {
    const { data, x, y } = operands(gpu);
    const gainAt = (index) => 2 + (index % 2);
    let kernel;
    return {
      step: (index) => (kernel = gpu.kernel(ADD_NUMBER, { constants: { GAIN: gainAt(index) } })),
      check(index) {
        kernel.launch({ shift: 0, x, y }, GRID);
        return expect(
          y,
          data.map((value) => gainAt(index) * value),
        );
      },
    };
  },

  view(gpu) {
    const { wideData, wide } = operands(gpu);
    let view;
    return {
      step: (index) => (view = wide.view(index % LENGTH, LENGTH)),
      check: (index) => expect(view, wideData.slice(index % LENGTH, (index % LENGTH) + LENGTH)),
    };
  },

  "scope with an allocation"(gpu) {
    let made;
    return {
      step: () => gpu.scope(() => void (made = gpu.empty("f32", LENGTH))),
      check() {
        if (!made.isDisposed || gpu.stats().handles > 0) throw new Error("wrong result: a buffer outlived its scope");
      },
    };
  },

  "from 1 KiB, and dispose"(gpu) {
    const data = integers(LENGTH);
    let uploaded;
    return {
      step(index) {
        data[0] = index;
        uploaded?.dispose();
        uploaded = gpu.from(data);
      },
      check: () => expect(uploaded, data),
    };
  },
};

/** @param {{ label: string, distinctBuffers: number }} work @returns {import("../tasks/measure.js").CheckedJob} */
export function patternJob(gpu, work) {
  const { step, check } = PATTERNS[work.label](gpu, work);
  return {
    async run(count) {
      const start = performance.now();
      for (let index = 0; index < count; index++) step(index);
      const callerMs = performance.now() - start;
      await gpu.sync();
      return callerMs;
    },
    check: (count) => check(count - 1),
  };
}
