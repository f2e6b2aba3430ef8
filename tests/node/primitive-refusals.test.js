// What the primitives refuse at the call, and what they do in dry mode.
import { assert } from "chai";
import { describe, it } from "node:test";
import { assertContents, assertRejects, assertThrows } from "../support/index.js";
import { CALLS } from "../support/primitive-suites/calls.js";
import { footprint } from "../support/primitives.js";
import { onRuntime } from "../support/runtimes.js";

const test = onRuntime(it, { backend: "dry", builtins: "cpu" });

/** Each is a code, the pattern of a message, and a call. It gets 6 floats `x`, 6 u32 `n` and the first of those as `count`. */
const REFUSALS = [
  ["invalid-argument", /or the option length/, (gpu, { n }) => gpu.elementwise("a[i] = 1;", { a: { array: n } })],
  ["invalid-argument", /length: expected 6/, (gpu, { x }) => gpu.elementwise("x = 1;", { x }, { length: 5 })],
  ["limit", /u32 index/, (gpu, { n }) => gpu.elementwise("a[i] = 1;", { a: { array: n } }, { length: 2 ** 32 })],
  ["invalid-argument", /"a": array: .* u8/, (gpu, { x }) => gpu.elementwise("x = 1;", { x, a: { array: x.as("u8") } })],
  ["invalid-argument", /"a": atomic: .* f32/, (gpu, { x }) => gpu.elementwise("x = 1;", { x, a: { atomic: x } })],
  [
    "invalid-argument",
    /"a": array: expected a DeviceBuffer/,
    (gpu, { x }) => gpu.elementwise("x = 1;", { x, a: { array: [1] } }),
  ],
  ["invalid-argument", /"v": .*more than 4/, (gpu, { x }) => gpu.elementwise("x = 1;", { x, v: [1, 2, 3, 4, 5] })],
  ["invalid-argument", /"v": .*fewer than 2/, (gpu, { x }) => gpu.elementwise("x = 1;", { x, v: [1] })],
  ["invalid-argument", /"v": u32: .*fits u32/, (gpu, { x }) => gpu.elementwise("x = 1;", { x, v: { u32: [1, -1] } })],
  ["invalid-argument", /"v": .*assigned/, (gpu, { x }) => gpu.elementwise("v.x = 1; x = 1;", { x, v: [1, 2] })],
  [
    "aliasing",
    /"x" is writable and overlaps "a"/,
    (gpu, { x }) => gpu.elementwise("x = a[0];", { x, a: { array: x } }),
  ],
  ["aliasing", /"count"/, (gpu, { n, count }) => gpu.elementwise("n = 1;", { n }, { count })],
  [
    "compile",
    /line 2, column 1: prelude: expected a constant/,
    (gpu, { x }) => withPrelude(gpu, x, "\nvar<private> a = 1;"),
  ],
  [
    "compile",
    /prelude: expected a constant/,
    (gpu, { x }) => withPrelude(gpu, x, "@compute @workgroup_size(1) fn f() {}"),
  ],
  ["compile", /prelude: `x` is an argument/, (gpu, { x }) => withPrelude(gpu, x, "const x = 1;")],
  ["compile", /prelude: `xx` is assigned/, (gpu, { x }) => withPrelude(gpu, x, "fn f() { xx = 1; }")],
  ["compile", /prelude: expected an assignment/, (gpu, { x }) => withPrelude(gpu, x, "fn f() { x == 1; }")],
  ["compile", /prelude: `\{` is never closed/, (gpu, { x }) => withPrelude(gpu, x, "fn f() {")],
  ["compile", /prelude: this comment is never closed/, (gpu, { x }) => withPrelude(gpu, x, "/*")],
  [
    "invalid-argument",
    /assign none of the buffers: x/,
    (gpu, { x }) =>
      gpu.elementwise("let a = old();", { x }, { prelude: "fn old() -> f32 { return x; } fn uncalled() { x = 1; }" }),
  ],
  [
    "compile",
    /`let x` declares a local that hides/,
    (gpu, { x, n }) => gpu.elementwise("let x = 1; n = 2;", { x, n }, { prelude: "fn uncalled() { x = 1; }" }),
  ],

  ["compile", /expected an expression/, (gpu, { x }) => gpu.reduce(x, "sum", { map: " // x" })],
  ["compile", /expected the end of the expression/, (gpu, { x }) => gpu.compact(x, "x > 0;")],
  ["compile", /closes nothing/, (gpu, { x }) => gpu.compact(x, "true); } fn f() -> bool { return (true")],
  ["compile", /`sluice_p` is neither/, (gpu, { x }) => gpu.reduce(x, "sum", { map: "f32(sluice_p.part)" })],
  ["invalid-argument", /argument "x"/, (gpu, { x }) => gpu.reduce(x, "sum", { map: "x", args: { x } })],
  ["invalid-argument", /argument "i"/, (gpu, { x }) => gpu.compact(x, "true", { args: { i: 1 } })],
  ["invalid-argument", /"y": expected 6 elements/, (gpu, { x }) => gpu.compact(x, "true", { args: { y: x.view(1) } })],
  [
    "invalid-argument",
    /cannot assign/,
    (gpu, { x }) => gpu.compact(x, "f()", { prelude: "fn f() -> bool { x = 1; return true; }" }),
  ],
  [
    "aliasing",
    /"all" and "x"/,
    (gpu, { n }) => gpu.compact(n, "atomicAdd(&all[i], 1) > 2", { args: { all: { atomic: n } } }),
  ],
  ["invalid-argument", /map: args and prelude need one/, (gpu, { x }) => gpu.reduce(x, "sum", { args: { a: 1 } })],

  ["invalid-argument", /inner: .*got 4/, (gpu, { x }) => gpu.reduce(x, "sum", { inner: 4 })],
  ["invalid-argument", /inner: .*got 0/, (gpu, { x }) => gpu.reduce(x, "sum", { inner: 0 })],
  ["invalid-argument", /segment: .*of 3.*got 2/, (gpu, { x }) => gpu.reduce(x, "sum", { segment: 2, inner: 2 })],
  ["limit", /maxStorageBufferBindingSize/, (gpu, { x }) => gpu.reduce(x.view(6), "sum", { inner: 2 ** 50 })],
  ["invalid-argument", /out: expected a buffer of 1 f32/, (gpu, { x, count }) => gpu.reduce(x, "sum", { out: count })],
  ["aliasing", /"out" and "x"/, (gpu, { x }) => gpu.reduce(x, "sum", { out: x.view(5) })],
  ["aliasing", /"out" and "count"/, (gpu, { x, count }) => gpu.reduce(x, "argmax", { out: count, count })],
  [
    "aliasing",
    /"out" and "n"/,
    (gpu, { x, n, count }) => gpu.reduce(x, "argmax", { map: "x", args: { n }, out: count }),
  ],

  [
    "invalid-argument",
    /count: .*together with segment/,
    (gpu, { x, count }) => gpu.reduce(x, "sum", { segment: 2, count }),
  ],
  [
    "invalid-argument",
    /count: .*together with inner/,
    (gpu, { x, count }) => gpu.reduce(x, "sum", { inner: 2, count }),
  ],
  ["invalid-argument", /count: .*together with segment/, (gpu, { x, count }) => gpu.scan(x, { segment: 2, count })],
  ["invalid-argument", /count: .*together with segment/, (gpu, { x, count }) => gpu.argsort(x, { segment: 2, count })],
  ["invalid-argument", /count: .*at least 1 u32/, (gpu, { x }) => gpu.compact(x, "true", { count: x })],
  ["invalid-argument", /count: .*at least 1 u32/, (gpu, { x, n }) => gpu.sort(x, { count: n.view(6) })],
  ["invalid-argument", /count: expected a DeviceBuffer/, (gpu, { x }) => gpu.scan(x, { count: 3 })],
  ["aliasing", /"out" and "count"/, (gpu, { n, count }) => gpu.scan(n, { out: n, count })],
  ["aliasing", /"keys" and "count"/, (gpu, { n, count }) => gpu.sort(n, { count })],
  ["aliasing", /"values" and "count"/, (gpu, { x, n, count }) => gpu.sort(x, { values: n, count })],

  ["invalid-argument", /op: expected "sum" or "min" or "max"/, (gpu, { x }) => gpu.scan(x, { op: "argmax" })],
  ["invalid-argument", /segment: .*got 4/, (gpu, { x }) => gpu.scan(x, { segment: 4 })],
  ["invalid-argument", /segment: .*got 0/, (gpu, { x }) => gpu.sort(x, { segment: 0 })],
  ["invalid-argument", /bits: it needs keys of u32/, (gpu, { x }) => gpu.sort(x, { bits: 8 })],
  ["invalid-argument", /bits: expected at most 32/, (gpu, { n }) => gpu.argsort(n, { bits: 33 })],
  ["invalid-argument", /values: only sort/, (gpu, { x, n }) => gpu.argsort(x, { values: n })],
  ["invalid-argument", /k: expected at most 3/, (gpu, { x }) => gpu.topK(x, 4, { segment: 3 })],
  ["invalid-argument", /k: expected a non-negative integer/, (gpu, { x }) => gpu.topK(x, -1)],
  ["invalid-argument", /x: expected a buffer of f32, i32 or u32/, (gpu, { x }) => gpu.topK(x.as("u8"), 1)],

  ["invalid-argument", /bins: expected a value/, (gpu, { x }) => gpu.histogram(x)],
  ["invalid-argument", /bins: expected at least 1/, (gpu, { x }) => gpu.histogram(x, { bins: 0 })],
  ["limit", /bins: /, (gpu, { x }) => gpu.histogram(x, { bins: 2 ** 53 - 1, weights: x })],
  ["limit", /bins: .*1048576/, (gpu, { x }) => gpu.histogram(x, { bins: 2 ** 20 + 1, range: [0, 1] })],
  ...[[1, 1], [0, NaN], [0, Infinity], [0], [0, 1, 2]].map((range) => [
    "invalid-argument",
    /range: expected two finite/,
    (gpu, { x }) => gpu.histogram(x, { bins: 2, range }),
  ]),
  ["invalid-argument", /range: its width/, (gpu, { x }) => gpu.histogram(x, { bins: 2, range: [-1e308, 1e308] })],
  [
    "invalid-argument",
    /weights: expected one for each/,
    (gpu, { x, count }) => gpu.histogram(x, { bins: 2, weights: count }),
  ],

  ["invalid-argument", /seed: expected a value/, (gpu) => gpu.random(1)],
  ["invalid-argument", /seed: expected a non-negative integer/, (gpu) => gpu.random(1, { seed: 2 ** 53 })],
  ["invalid-argument", /distribution: expected "uniform"/, (gpu) => gpu.random(1, { seed: 1, distribution: "gamma" })],
  ["limit", /length: /, (gpu) => gpu.random(2 ** 50, { seed: 1 })],
  ["invalid-argument", /rows and columns: .*2 × 2/, (gpu, { x }) => gpu.transpose(x, { rows: 2, columns: 2 })],
  ["invalid-argument", /rows and columns/, (gpu, { x }) => gpu.transpose(x, { rows: 0, columns: 6 })],
  ["invalid-argument", /rows and columns/, (gpu, { x }) => gpu.transpose(x, { rows: 2 ** 50, columns: 2 ** 50 })],
];

function withPrelude(gpu, x, prelude) {
  gpu.elementwise("x = 1;", { x }, { prelude });
}

describe("a primitive", () => {
  for (const [code, pattern, call] of REFUSALS) {
    test(`refuses with ${code} ${pattern}, and changes nothing`, async (gpu) => {
      const [x, n] = ["f32", "u32"].map((dtype) => gpu.from([1, 2, 3, 4, 5, 6], dtype));
      const before = [footprint(gpu), gpu.stats().launches];
      assertThrows(() => call(gpu, { x, n, count: n.view(0, 1) }), code, pattern);
      assert.deepEqual([footprint(gpu), gpu.stats().launches], before);
      for (const buffer of [x, n]) await assertContents(buffer, [1, 2, 3, 4, 5, 6]);
    });
  }
});

describe("in dry mode", () => {
  for (const [name, call] of Object.entries(CALLS)) {
    test(`${name} is traced under its label, and its result points to the CPU backend`, async (gpu) => {
      const [x, count] = [gpu.zeros("f32", 9000), gpu.zeros("u32", 1)];
      const { result, entries } = await gpu.trace(() => call(gpu, x, count, "mine"));
      const launches = entries.filter(({ kind }) => kind === "launch");
      assert.deepEqual([...new Set(launches.map(({ label }) => label))], ["mine"]);
      await assertRejects(result.read(), "not-executed", /"mine".*sluice-gpu\/cpu/);
    });
  }

  test("reduce still computes on the host when it is given out", async (gpu) => {
    await assertContents(gpu.reduce(gpu.from([1, 2]), "sum", { out: gpu.empty("f32", 1) }), [3]);
  });

  const standIns = { elementwise: ({ at, to }) => at.forEach((place, index) => (to[place] = index)) };
  test("a stand-in for elementwise gets whole arrays as typed arrays", { standIns }, async (gpu) => {
    const to = gpu.from([7, 7, 7], "u32");
    gpu.elementwise("to[at] = i;", { at: gpu.from([2, 0], "u32"), to: { array: to } });
    await assertContents(to, [1, 7, 0]);
  });
});
