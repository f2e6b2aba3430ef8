// Faults in snippets.
import { assert } from "chai";
import { describe, it } from "node:test";
import { assertContents, assertRejects } from "../support/index.js";
import { assertFault, printsOf, test } from "./support/runtimes.js";

function applied(gpu, statements, dtype = "f32") {
  const y = gpu.empty(dtype, 4);
  gpu.elementwise(statements, { x: gpu.from([1, 2, -3, 4], dtype), y }, { label: "snippet" });
  return y;
}

describe("elementwise", () => {
  for (const dtype of ["f32", "i32", "i16", "i8"]) {
    test(`may assign an empty buffer of ${dtype}, and then use it`, async (gpu) => {
      await assertContents(applied(gpu, "y = x;", dtype), [1, 2, -3, 4]);
      await assertContents(applied(gpu, "y = x; y += x;", dtype), [2, 4, -6, 8]);
      await assertContents(applied(gpu, "if (x > 0) { y = x; } else { y = 0; }", dtype), [1, 2, 0, 4]);
    });

    test(`may not add to an empty buffer of ${dtype}`, async (gpu) => {
      const fault = { kind: "uninitialized", kernel: "snippet", line: 2, variable: "y" };
      await assertFault(applied(gpu, "\ny = y + x;", dtype).read(), fault);
    });
  }

  for (const statements of ["if (x > 0) { y = x; }", "if (x < 0) { return; } y = x;"]) {
    test(`leaves an element unwritten after ${statements}`, async (gpu) => {
      const y = applied(gpu, statements);
      await gpu.sync();
      await assertFault(y.read(), { kind: "uninitialized", kernel: "", index: 2 });
      await assertContents(y.view(0, 2), [1, 2]);
    });
  }

  test("may not take an unwritten input", async (gpu) => {
    const [x, y] = [gpu.empty("f32", 4), gpu.empty("f32", 4)];
    x.write([1, 2, 3]);
    gpu.elementwise("y = x;", { x, y });
    await assertFault(y.read(), { kind: "uninitialized", variable: "x", index: 3, line: 1 });
  });

  test("places a fault in the statements, and quotes them", async (gpu) => {
    const y = applied(gpu, "\ufeffvar table = array(1.0, 2.0, 3.0);\r\n\r\n/* 🌊 */ y = x * table[i];");
    const fault = { kind: "out-of-bounds", kernel: "snippet", line: 3, column: 18, variable: "table", index: 3 };
    const { message } = await assertFault(y.read(), fault);
    assert.include(message, "y = x * table[i];");
    assert.notInclude(message, "sluice_");
  });

  test("counts the first line's columns from the statements' start", { maxIterations: 99 }, (gpu) =>
    assertFault(applied(gpu, "y = x; while (y < 0) { y *= 1; }").read(), { kind: "endless", line: 1, column: 8 }),
  );

  test("names the operation that makes a NaN", { checks: { nan: true } }, (gpu) =>
    assertFault(applied(gpu, "let root = sqrt(x);\ny = root + 1;").read(), { kind: "nan", line: 1 }),
  );

  test("has live asserts, also on the last line", (gpu) =>
    assertFault(applied(gpu, "y = x;\n// @assert(y > 0)").read(), { kind: "assert", kernel: "snippet", line: 2 }));

  it("prints its names, also one that only a comment uses", async () => {
    const prints = await printsOf((gpu) => applied(gpu, "y = 1;\n// @print(i, x, y)").read());
    assert.sameMembers(
      prints.map(({ text }) => text),
      ["0 1 1", "1 2 1", "2 -3 1", "3 4 1"],
    );
    for (const { place } of prints) assert.include(place, { kernel: "snippet", line: 2 });
  });

  it("prints a name whose live comment follows other slashes on its line", async () => {
    const prints = await printsOf((gpu) => applied(gpu, "y = 1; /* a // b */ // @print(x)").read());
    assert.sameMembers(
      prints.map(({ text }) => text),
      ["1", "2", "-3", "4"],
    );
  });

  for (const comment of ['// @print("spare")', "// @todo spare", "/* // @print(spare) */"]) {
    const options = { onPrint() {}, runtime: { profile: { maxStorageBuffersPerShaderStage: 4 } } };
    test(`spends no binding on a name in ${comment}`, options, async (gpu) => {
      const [a, b, c, y, spare] = [1, 2, 3, 0, 0].map((value) => gpu.from([value]));
      gpu.elementwise(`y = a + b + c; ${comment}`, { a, b, c, y, spare });
      await assertContents(y, [6]);
    });
  }

  test("quotes an argument by its own name, where that clashes with one of WGSL's", async (gpu) => {
    const y = gpu.empty("f32", 4);
    gpu.elementwise("y = y + max;", { y, max: 2 });
    const { message } = await assertFault(y.read(), { kind: "uninitialized", line: 1 });
    assert.match(message, /1 \| y = y \+ max;$/);
  });

  test("places a compile error in the statements", async (gpu) => {
    const { diagnostics } = await assertRejects(applied(gpu, "y = x;\n  y = missing;").read(), "compile");
    assert.include(diagnostics[0], { line: 2, column: 7 });
  });
});

describe("a snippet with whole arrays", () => {
  test("has its index out of bounds placed in the prelude, and quoted from there", async (gpu) => {
    const prelude = "const N = 1;\nfn next(at: u32) -> f32 { return table[at + N]; }";
    const [y, table] = [gpu.empty("f32", 3), gpu.from([1, 2, 3, 4]).view(1)];
    gpu.elementwise("\n\ny = next(i);", { y, table: { array: table } }, { prelude });
    const fault = { kind: "out-of-bounds", line: 2, column: 34, variable: "table", index: 3, length: 3 };
    const { message } = await assertFault(y.read(), fault);
    assert.match(message, /column 34 of the prelude: .*\n +2 \| fn next\(at: u32\)/);
  });

  test("races where two indices scatter to one place", async (gpu) => {
    const to = gpu.zeros("u32", 2);
    gpu.elementwise("to[i / 2] = i + 1;", { to: { array: to } }, { length: 4 });
    await assertFault(to.read(), { kind: "race", line: 1, variable: "to" });
  });

  for (const [kind, map] of [
    ["array", "all[i]"],
    ["atomic", "atomicAdd(&all[i], 1)"],
  ]) {
    test(`may not load from an empty ${kind}`, async (gpu) => {
      const sum = gpu.reduce(gpu.zeros("u32", 2), "sum", { map, args: { all: { [kind]: gpu.empty("u32", 2) } } });
      await assertFault(sum.read(), { kind: "uninitialized", kernel: "reduce", line: 1, variable: "all" });
    });
  }
});

describe("unwritten elements", () => {
  const calls = {
    reduce: (gpu, x, count) => gpu.reduce(x, "max", { count }),
    histogram: (gpu, x, count) => gpu.histogram(x, { bins: 4, count }),
  };
  for (const [name, call] of Object.entries(calls)) {
    test(`fault ${name} only before its count, also within one word`, async (gpu) => {
      const [x, one, two] = [gpu.empty("u8", 9), gpu.from([1], "u32"), gpu.from([2], "u32")];
      gpu.elementwise("x = 3;", { x }, { count: one });
      assert.include([...(await call(gpu, x, one).read())], name === "reduce" ? 3 : 1);
      await assertFault(call(gpu, x, two).read(), { kind: "uninitialized", kernel: name, variable: "x", index: 1 });
    });
  }
});
