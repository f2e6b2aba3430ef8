// What GEMM refuses at the call, of its dtypes, quantized weights, batch axes and epilogues.
import { describe, it } from "node:test";
import { assertThrows } from "../support/index.js";
import { assertRefused } from "../support/refusals.js";
import { onRuntime } from "../support/runtimes.js";

const test = onRuntime(it, { backend: "dry" });

describe("gemm refuses", () => {
  test("other dtypes, and an i32 result that would not be the exact sums", (gpu) => {
    const [bytes, shorts, floats] = ["i8", "i16", "f32"].map((dtype) => gpu.zeros(dtype, 32));
    const [c, weights] = [gpu.zeros("i32", 4), gpu.zeros("u8", 32)];
    const quantized = { bits: 8, blockSize: 16, scales: floats.view(0, 2) };
    const multiply = (changes, a = bytes, b = bytes) => gpu.gemm(a, b, { m: 2, n: 2, k: 2, ...changes });
    const inexact = (result) => [
      [() => multiply(result, floats), "i32"],
      [() => multiply(result, bytes, shorts), "i32"],
      [() => multiply({ ...result, alpha: 2 }), "alpha"],
      [() => multiply({ ...result, beta: 1 }), "beta"],
      [() => multiply({ ...result, epilogue: "c += 1;" }), "epilogue"],
      [() => multiply({ ...result, transposeB: true, quantized }, bytes, weights), "quantized"],
    ];
    return assertRefused(gpu, () => multiply({ c }), {
      "invalid-argument": [
        ...inexact({ dtype: "i32" }),
        ...inexact({ c }),
        ...["u16", "i32", "u32"].flatMap((dtype) => [
          [() => multiply({}, floats.as(dtype)), "a: ", dtype],
          [() => multiply({}, bytes, floats.as(dtype)), "b: ", dtype],
        ]),
        ...["u32", "i16", "i8", "u8"].flatMap((dtype) => [
          [() => multiply({ dtype }), "dtype", dtype],
          [() => multiply({ c: c.as(dtype) }), "c: ", dtype],
        ]),
        [() => multiply({ c, dtype: "f32" }), "dtype"],
        [() => multiply({}, bytes.view(0, 3)), "4"],
      ],
      aliasing: [[() => multiply({ c: bytes.as("i32") })]],
    });
  });

  describe("quantized weights", () => {
    /** Two rows of 40 weights, which fill three blocks of 16. */
    function setUp(gpu) {
      const [a, bytes, floats] = [gpu.zeros("f32", 80), gpu.zeros("u8", 256), gpu.zeros("f32", 64)];
      const [weights, zeroPoints] = [bytes.view(0, 48), bytes.view(128, 4)];
      const quantized = { bits: 4, blockSize: 16, scales: floats.view(0, 6), zeroPoints };
      const multiply = (changes, b = weights) =>
        gpu.gemm(a, b, { m: 1, n: 2, k: 40, transposeB: true, quantized, ...changes });
      return {
        bytes,
        floats,
        multiply,
        withFormat: (changes) => multiply({ quantized: { ...quantized, ...changes } }),
      };
    }

    test("whose format or layout is wrong", (gpu) => {
      const { bytes, floats, multiply, withFormat } = setUp(gpu);
      const disposed = gpu.zeros("f32", 6);
      disposed.dispose();
      return assertRefused(gpu, multiply, {
        "invalid-argument": [
          ...[undefined, 0, 2, 3, 16, 4.5, "4"].map((bits) => [() => withFormat({ bits }), "bits"]),
          ...[undefined, 0, 8, 24, 16.5, -16].map((blockSize) => [() => withFormat({ blockSize }), "blockSize"]),
          ...[undefined, [1, 2, 3, 4, 5, 6], floats.view(0, 5), floats.view(0, 7), floats.as("i32").view(0, 6)].map(
            (scales) => [() => withFormat({ scales }), "scales"],
          ),
          ...[8, bytes.view(128, 3), bytes.view(128, 6), bytes.as("i8").view(128, 4), floats.view(8, 4)].map(
            (zeroPoints) => [() => withFormat({ zeroPoints }), "zeroPoints"],
          ),
          [() => withFormat({ zeros: bytes }), "zeros"],
          [() => multiply({ quantized: true }), "quantized"],
          [() => multiply({ transposeB: false }), "transposeB"],
          [() => multiply({ transposeB: undefined }), "transposeB"],
          [() => multiply({ ldb: 40 }), "ldb"],
          [() => multiply({ batch: 2, strideB: 48 }), "strideB"],
          [() => multiply({ batch: [2, 1], strideB: [48, 0] }), "strideB"],
          [() => multiply({ batch: [1, 2], strideB: [0, 48] }), "strideB"],
        ],
        aliasing: [
          [() => multiply({ c: floats.view(5, 2) }), "scales"],
          [() => multiply({ c: bytes.as("f32").view(31, 2) }), "zeroPoints"],
          [() => multiply({ c: bytes.as("f32").view(11, 2) })],
        ],
        disposed: [[() => withFormat({ scales: disposed }), "scales"]],
      });
    });

    test("that are not exactly the bytes of their blocks", (gpu) => {
      const { bytes, multiply } = setUp(gpu);
      for (const b of [bytes.view(0, 40), bytes.view(0, 47), bytes.view(0, 49), bytes.as("i8").view(0, 48)]) {
        assertThrows(() => multiply({}, b), "invalid-argument", /\bb\b/);
      }
    });
  });

  test("batch axes and strides that do not match, and results that could overlap", (gpu) => {
    const [x, c] = [gpu.zeros("f32", 24), gpu.zeros("f32", 100)];
    const multiply = (changes, a = x) => gpu.gemm(a, x, { m: 2, n: 2, k: 2, batch: [2, 3], c, ...changes });
    const overlapping = [
      { strideC: [0, 4] },
      { strideC: [12, 0] },
      { strideC: [12, 3] },
      { strideC: [11, 4] },
      { strideC: [4, 4] },
      { strideC: [8, 4] },
      { strideC: [12, 1], ldc: 6 },
      { strideC: [12, 2], ldc: 5 },
      { strideC: [6, 2], ldc: 6 },
      { strideC: [11, 2], ldc: 6 },
    ];
    return assertRefused(gpu, () => multiply({ strideC: [12, 2], ldc: 6 }), {
      "invalid-argument": [
        ...[[], [2], [1, 2, 3], [2, -1], [2, 1.5], [2, "3"]].map((batch) => [() => multiply({ batch }), "batch"]),
        ...["strideA", "strideB", "strideC"].flatMap((name) => [
          [() => multiply({ [name]: 4 }), name],
          [() => multiply({ [name]: [12, 4], batch: 6 }), name],
          [() => multiply({ [name]: [12, 4], batch: undefined }), name],
          [() => multiply({ [name]: [12, 4, 1] }), name],
          [() => multiply({ [name]: [12, -4] }), name],
        ]),
        ...overlapping.map((layout) => [() => multiply(layout), "strideC", "overlap"]),
        [() => multiply({}, x.view(0, 23)), "24"],
        [() => multiply({ strideB: [13, 4] }), "25"],
        [() => multiply({ c: c.view(0, 23) }), "24"],
      ],
      limit: [[() => multiply({ batch: [2 ** 31, 1], strideA: [0, 0], strideB: [0, 0] }), "batch"]],
    });
  });

  test("an epilogue that writes anything but c, or has a mistake that shows in its text", (gpu) => {
    const [x, all, counts] = [gpu.zeros("f32", 4), gpu.zeros("f32", 16), gpu.zeros("u32", 4)];
    const [c, y] = [all.view(0, 6), gpu.zeros("f32", 6)];
    const multiply = (epilogue, args, more) => gpu.gemm(x, x, { m: 2, n: 2, k: 2, ldc: 4, c, epilogue, args, ...more });
    return assertRefused(gpu, () => multiply("c += y;", { y }), {
      "invalid-argument": [
        [() => multiply("c += 1; residual = c;", { residual: y }), "residual"],
        [() => multiply("c += 1; bias[column] = c;", { bias: { array: y } }), "bias"],
        [() => multiply("c += 1; row = 0u;"), "row"],
        [() => multiply("c += 1; gain = c;", { gain: 2 }), "gain"],
        [
          () => multiply("c = f();", { bias: { array: y } }, { prelude: "fn f() -> f32 { bias[0] = 1; return 1; }" }),
          "bias",
        ],
        [() => multiply("c += f32(atomicLoad(&counts[0]));", { counts: { atomic: counts } }), "counts"],
        ...["c", "row", "column", "batch"].map((name) => [() => multiply("c += 1;", { [name]: 1 }), name]),
        [() => multiply("c += residual;", { residual: y.view(0, 5) }), "residual", "6"],
        [() => multiply("let twice = 2 * c;")],
        [() => multiply(5), "epilogue"],
        [() => multiply(undefined, { y }), "args", "epilogue"],
        [() => multiply(undefined, undefined, { prelude: "const ONE = 1;" }), "prelude", "epilogue"],
      ],
      aliasing: [
        [() => multiply("c += residual;", { residual: c }), "residual"],
        [() => multiply("c += residual;", { residual: all.view(5, 6) }), "residual"],
        [() => multiply("c += bias[column];", { bias: { array: all } }), "bias"],
      ],
      compile: [
        [() => multiply("cc = 2 * c;"), "`cc`"],
        [() => multiply("c == 0;"), "=="],
        [() => multiply("c = 2 * c"), ";"],
        [() => multiply("max(c, 0.0)")],
        [() => multiply("let c = 1.0;")],
      ],
    });
  });
});

describe("gemm's limit", () => {
  test("on an epilogue's buffers is the same for every shape", (gpu) => {
    for (const [m, n, k] of [
      [256, 256, 256],
      [1, 256, 256],
      [2, 2, 2048],
    ]) {
      const [a, b, x] = [m * k, k * n, m * n].map((length) => gpu.zeros("f32", length));
      const [y, z] = [gpu.zeros("f32", m * n), gpu.zeros("f32", m * n)];
      const multiply = (args) => gpu.gemm(a, b, { m, n, k, epilogue: `c += ${Object.keys(args).join(" + ")};`, args });
      multiply({ x, y, z });
      assertThrows(() => multiply({ x, y, z, w: gpu.zeros("f32", m * n) }), "limit", /maxStorageBuffersPerShaderStage/);
    }
  });

  const profile = { maxBufferSize: 2 ** 35, maxStorageBufferBindingSize: 2 ** 35 };
  onRuntime(it, { backend: "dry", profile })("on an operand is what a u32 can index", (gpu) => {
    const [n, k] = [3 * 2 ** 15, 2 ** 16];
    const multiply = () => gpu.gemm(gpu.zeros("i8", k), gpu.empty("u8", n * k), { m: 1, n, k, transposeB: true });
    assertThrows(multiply, "limit", /b: .*u32 index/);
  });
});
