import { assert } from "chai";
import { createRuntime } from "sluice-gpu";
import { assertContents, assertRejects, assertThrows } from "../support/index.js";
import { MISTAKEN_STATEMENTS, assertSame, resultOf, sample } from "../support/primitives.js";

const SMALL_ARRAYS = { i16: Int16Array, u16: Uint16Array, i8: Int8Array, u8: Uint8Array };
/** Long enough for a thread to take several elements. */
const LONG = 2 ** 19;

describe("elementwise", () => {
  let gpu;
  before(async () => (gpu = await createRuntime({ persistTuning: false, profile: "webgpu-default" })));
  after(() => gpu.dispose());

  it("runs the statements for each index, and compiles once for all lengths and numbers", async () => {
    const compiled = gpu.stats().pipelinesCompiled;
    for (const [a, length] of [0, 1, 255, 256, 257, LONG - 1, LONG, LONG + 257].entries()) {
      const data = sample("f32", length, "whole");
      using x = gpu.from(data);
      using y = gpu.from(data);
      gpu.elementwise("y = a * x + y + f32(i);", { a, x, y });
      const expected = data.map((element, index) => a * element + element + index);
      assertSame(await y.read(), expected, `length ${length}`);
    }
    assert.equal(gpu.stats().pipelinesCompiled, compiled + 1);
  });

  it("takes integers, floats and booleans", async () => {
    const [u, s, f] = [gpu.empty("u32", 1), gpu.empty("i32", 1), gpu.empty("f32", 1)];
    const numbers = { a: { u32: 2 ** 32 - 1 }, b: { i32: -(2 ** 31) }, c: { f32: 0.5 }, on: true, off: false, d: 2 };
    gpu.elementwise("u = a; s = b; if (on && !off) { f = c * d; }", { u, s, f, ...numbers });
    assert.deepEqual([(await u.read())[0], (await s.read())[0], (await f.read())[0]], [2 ** 32 - 1, -(2 ** 31), 1]);
  });

  it("allows locals, loops, pointers and `return`, and leaves what is not assigned as it was", async () => {
    const y = gpu.from([10, 20, 30, 40], "i32");
    const statements = `if (i == 0u) { return; }
      let to = &y;
      for (var x = 0u; x < i; x++) { *to += 1; if (x == 1u) { return; } }
      let y = 5; // the end`;
    gpu.elementwise(statements, { y, x: 1 });
    await assertContents(y, [10, 21, 32, 42]);
  });

  it("allows names that shadow built-ins, types and generated names", async () => {
    const names = "min max select f32 u32 i32 bool array vec3u vec4u bitcast extractBits main storage uniform private";
    const more = "read_write read workgroup_id compute half bits sluice_main sluice_xmain Ain größe p";
    const args = Object.fromEntries(`${names} ${more}`.split(" ").map((name) => [name, 1]));
    const [sum, count] = [Object.keys(args).join(" + "), Object.keys(args).length];
    const [min, y] = [gpu.from([1, 2]), gpu.zeros("f16", 2)];
    gpu.elementwise(`y = ${sum}; min = y; if (i == 1u) { return; } min = -1.0;`, { ...args, min, y, on: true });
    await assertContents(min, [-1, count + 1]);
  });

  it("gives one buffer two names, of which one may be assigned", async () => {
    const [x, y] = [gpu.from([1, 2, 3]), gpu.empty("f32", 3)];
    gpu.elementwise("y = a * b;", { a: x, b: x, y });
    await assertContents(y, [1, 4, 9]);
    gpu.elementwise("y = 2.0 * x; y += x;", { x, y: x.view(0) });
    await assertContents(x, [3, 6, 9]);
    gpu.elementwise("bits = bitcast<u32>(x) | 0x80000000u;", { x, bits: x.as("u32") });
    await assertContents(x, [-3, -6, -9]);
  });

  it("takes views at any offset with no copy", async () => {
    for (const [start, length] of [
      [1, 100_000],
      [63, 4],
      [70, LONG + 4],
    ]) {
      const [floats, bytes] = [sample("f32", length, "whole"), new Uint8Array(sample("u32", length))];
      const [sums, doubled] = await resultOf(gpu, start, (upload) => {
        const [x, y, small] = [upload(floats), upload(floats), upload(bytes)];
        gpu.elementwise("y += x + f32(small) + f32(i); small *= 2;", { x, y, small });
        return [y, small];
      });
      const expected = floats.map((element, index) => 2 * element + bytes[index] + index);
      assertSame(sums, expected, `sums from ${start}`);
      assertSame(
        doubled,
        bytes.map((byte) => 2 * byte),
        `bytes from ${start}`,
      );
    }
  });

  it("reads one view of a buffer and writes another", async () => {
    const all = gpu.from([0, 1, 2, 3, 4, 5]);
    gpu.elementwise("y = x * 10.0;", { x: all.view(1, 2), y: all.view(3, 2) });
    await assertContents(all, [0, 1, 2, 10, 20, 5]);
  });

  it("reads and writes 8- and 16-bit integers at any length, and wraps them", async () => {
    for (const [dtype, Small] of Object.entries(SMALL_ARRAYS)) {
      for (const length of [1, 2, 3, 5, 1027, LONG + 515]) {
        const data = new Small(sample("u32", length));
        using x = gpu.from(data);
        using wide = gpu.empty("i32", length);
        gpu.elementwise("wide = i32(x); if (i % 3u != 1u) { x *= 3; }", { x, wide });
        assertSame(await wide.read(), new Int32Array(data), `${length} ${dtype}, widened`);
        const expected = data.map((element, index) => (index % 3 === 1 ? element : element * 3));
        assertSame(await x.read(), expected, `${length} ${dtype}`);
      }
    }
  });

  it("mixes element sizes", async () => {
    const [bytes, halves] = [gpu.from([1, 2, 3, 4, 5, 6, 7], "u8"), gpu.empty("i16", 7)];
    gpu.elementwise("halves = -100 * i32(bytes); bytes++;", { bytes, halves });
    await assertContents(halves, [-100, -200, -300, -400, -500, -600, -700]);
    await assertContents(bytes, [2, 3, 4, 5, 6, 7, 8]);
  });

  it("widens every f16 exactly, and keeps the bits of those that are not assigned", async () => {
    const bits = new Uint16Array(2 ** 16 - 1).map((_, index) => index + 1);
    const [x, y] = [gpu.fromBytes(bits, "f16"), gpu.empty("f32", bits.length)];
    gpu.elementwise("y = x; if (never) { x = 0.0; }", { x, y, never: false });
    assertSame(await y.read(), new Float32Array(new Float16Array(bits.buffer)), "widened");
    const isNaN = (half) => (half & 0x7fff) > 0x7c00;
    assertSame(await x.as("u16").read(), bits, "kept", (a, b) => a === b || (isNaN(a) && isNaN(b)));
  });

  it("rounds to f16 as JS does: ties to even, subnormals and overflow", async () => {
    const edges = [2049, 2051, 65_519, 65_520, -1e30, 2 ** -25, 3 * 2 ** -25, 2 ** -14 - 2 ** -26, -0, NaN, Infinity];
    const data = Float32Array.from([
      ...edges,
      ...sample("f32", 2000),
      ...sample("f32", 2000).map((it) => it / 2 ** 28),
    ]);
    const y = gpu.empty("f16", data.length);
    gpu.elementwise("y = x;", { x: gpu.from(data), y });
    assertSame(await y.read(), new Float16Array(data), "rounded");
  });

  it("rounds on and beside every tie between two f16, whatever shares the word", async () => {
    const halves = new Float16Array(new Uint16Array(0x7c00).map((_, bits) => bits).buffer);
    const ties = Float32Array.from(halves, (half, at) => (half + (halves[at + 1] ?? 2 ** 16)) / 2);
    const near = [...new Uint32Array(ties.buffer)].flatMap((bits) => [bits - 1, bits, bits + 1]);
    const [sizes, others] = [new Float32Array(Uint32Array.from(near).buffer), [1, -0, 1e-6, -1e30, NaN]];
    // Each takes both halves of a word, beside numbers of every kind.
    const data = Float32Array.from(
      [...sizes].flatMap((size, at) => [size, others[at % 5], others[at % 4], -size, size, -size]),
    );
    assert.isAbove(data.length, LONG);
    const y = gpu.empty("f16", data.length);
    gpu.elementwise("y = x;", { x: gpu.from(data), y });
    assertSame(await y.read(), new Float16Array(data), "rounded");
  });

  it("binds only the names that are used", async () => {
    const args = Object.fromEntries(Array.from({ length: 20 }, (_, index) => [`x${index}`, gpu.from([index])]));
    gpu.elementwise("x0 = x19; // x1 = x2", args);
    await assertContents(args.x0, [19]);
  });

  it("refuses statements that would quietly leave a buffer as it was", () => {
    const [x, y, z] = [gpu.from([1]), gpu.zeros("f32", 1), gpu.zeros("f32", 1)];
    for (const [statements, code, message] of MISTAKEN_STATEMENTS) {
      assertThrows(() => gpu.elementwise(statements, { x, y, z }), code, message);
    }
  });

  it("takes every form of statement", async () => {
    const [x, y] = [gpu.from([1], "i32"), gpu.zeros("i32", 1)];
    const statements = `const n: i32 = 2; const_assert n > 1; var v: vec2<i32> = vec2(x); var a = array(1, 2);;
      v.x += 1; a[v.y]--; (v).y = 3; *&(y) = v.x + v.y + a[1]; _ = x;
      if y < 0 { return; } else if (y > 100) { y = 0; } else { y <<= 1u; }
      switch y { case 1, 2: { y = 0; } case 3 { break; } default { y++; } }
      for (;;) { break; } for (v.x = 0; v.x < n; v.x++) { continue; } while y < 15 { y += 1; }
      loop { { let x = 10; y += x; } continuing { break if y > 30; } }`;
    gpu.elementwise(statements, { x, y });
    for (const nothing of ["", " ; // y = 0;"]) gpu.elementwise(nothing, { x, y });
    await assertContents(y, [35]);
  });

  it("takes a number that overflows f32 as infinity", async () => {
    const y = gpu.zeros("f32", 1);
    gpu.elementwise("y = a;", { a: 1e40, y });
    await assertContents(y, [Infinity]);
  });

  it("points into the statements when they do not compile", async () => {
    const y = gpu.zeros("f32", 1);
    gpu.elementwise("\ufefflet a = 1.0;\r\n\r\n  if (i > 0u) { return; } y = missing;", { y });
    const { diagnostics } = await assertRejects(y.read(), "compile");
    assert.include(diagnostics[0], { line: 3, column: 31 });
    const unclosed = assertThrows(() => gpu.elementwise("y = 1.0;\n y = (2.0;", { y }), "compile");
    assert.include(unclosed.diagnostics[0], { line: 2, column: 6 });
  });

  it("runs a grid past the device's limit", async () => {
    using small = await createRuntime({ persistTuning: false, profile: { maxComputeWorkgroupsPerDimension: 2 } });
    const y = small.empty("u32", 1500);
    small.elementwise("y = i;", { y });
    await assertContents(y, Array(1500).keys());
  });
});
