import * as runner from "node:test";
import { assertThrows } from "../support/index.js";
import { kernelWith } from "../support/kernels.js";
import { assertRefused } from "../support/refusals.js";
import { onRuntime } from "../support/runtimes.js";
import { refusalsSuite } from "../support/suites/refusals.js";

const { describe, it } = runner;
const NO_STAND_INS = { backend: "dry" };
const test = onRuntime(it, NO_STAND_INS);

// The shared suites run with stand-ins, for which a launch reads its arguments in another way.
describe("with no stand-ins", () => refusalsSuite(runner, NO_STAND_INS));

describe("a dry launch", () => {
  test("refuses a mock of a raw texture, compiled or not", async (gpu) => {
    const kernel = gpu.kernel(kernelWith("@group(0) @binding(0) var t: texture_2d<f32>;", "_ = t;"));
    const launch = () => kernel.launch({ t: {} }, { threads: 1 });
    assertThrows(launch, "unsupported", /"t"/);
    await kernel.compile();
    assertThrows(launch, "unsupported", /"t"/);
  });
});

describe("a built-in refuses the same before and after its first call:", () => {
  /** Buffers of four elements. */
  function buffersOf(gpu) {
    const [x, y, disposed] = [1, 2, 3].map(() => gpu.from([4, 3, 2, 1]));
    disposed.dispose();
    return { x, y, disposed };
  }

  test("elementwise", (gpu) => {
    const { x, y, disposed } = buffersOf(gpu);
    const scale = (changes, options) =>
      gpu.elementwise("y = f32(a) * x;", { a: { u32: 2 }, x, y, ...changes }, options);
    return assertRefused(gpu, scale, {
      "invalid-argument": [
        [() => scale({ y: y.view(1) }), '"y"', "4"],
        [() => scale({ y: 0 }), '"y"'],
        [() => scale({ a: "2" }), '"a"'],
        [() => scale({ a: { u32: -1 } }), '"a"', "u32"],
        [() => scale({}, { lable: "scale" }), "lable"],
      ],
      aliasing: [[() => scale({ x: x.view(0, 3), y: x.view(1, 3) }), '"x"', '"y"']],
      disposed: [[() => scale({ x: disposed })], [() => scale({ y: disposed })]],
    });
  });

  test("gemm", (gpu) => {
    const { x, y, disposed } = buffersOf(gpu);
    const multiply = (changes, a = x, b = x) => gpu.gemm(a, b, { m: 2, n: 2, k: 2, c: y, ...changes });
    return assertRefused(gpu, multiply, {
      "invalid-argument": [
        [() => multiply({}, x.view(0, 3)), "4"],
        [() => multiply({}, x, x.view(0, 3)), "4"],
        [() => multiply({ c: y.view(0, 3) }), "4"],
        [() => multiply({}, x, x.as("i32")), "i32"],
        [() => multiply({ m: 1.5 }), "1.5"],
        [() => multiply({ lda: 1 }), "lda"],
        [() => multiply({ alpha: NaN }), "alpha"],
        [() => multiply({ transA: true }), "transA"],
        [() => multiply({ dtype: "f16" }), "dtype"],
      ],
      aliasing: [[() => multiply({ c: x })]],
      disposed: [[() => multiply({}, disposed)], [() => multiply({}, x, disposed)], [() => multiply({ c: disposed })]],
    });
  });

  test("reduce", (gpu) => {
    const { x, disposed } = buffersOf(gpu);
    return assertRefused(gpu, () => gpu.reduce(x, "max"), {
      "invalid-argument": [
        [() => gpu.reduce([1], "max"), "DeviceBuffer"],
        [() => gpu.reduce(x, "max", { inner: 3 }), "inner"],
        [() => gpu.reduce(x.view(4), "max"), "empty"],
        [() => gpu.reduce(x, "mean"), "mean"],
        [() => gpu.reduce(x, "max", { segment: 3 }), "segment"],
        [() => gpu.reduce(x, "max", { segments: 2 }), "segments"],
      ],
      disposed: [[() => gpu.reduce(disposed, "max")]],
    });
  });

  test("scan", (gpu) => {
    const { x, y, disposed } = buffersOf(gpu);
    return assertRefused(gpu, () => gpu.scan(x, { out: y }), {
      "invalid-argument": [
        [() => gpu.scan(x, { out: y.as("u32") }), "out", "u32"],
        [() => gpu.scan(x, { out: y.view(1) }), "out"],
        [() => gpu.scan(x, { out: y, exclusive: 1 }), "exclusive"],
      ],
      disposed: [[() => gpu.scan(disposed)], [() => gpu.scan(x, { out: disposed })]],
    });
  });

  test("sort", (gpu) => {
    const { x, y, disposed } = buffersOf(gpu);
    return assertRefused(gpu, () => gpu.sort(x, { values: y }), {
      "invalid-argument": [
        [() => gpu.sort(x.as("u8")), "keys"],
        [() => gpu.sort(x, { values: y.view(1) }), "values"],
      ],
      aliasing: [[() => gpu.sort(x, { values: x }), "keys", "values"]],
      disposed: [[() => gpu.sort(disposed, { values: y })], [() => gpu.sort(x, { values: disposed })]],
    });
  });
});
