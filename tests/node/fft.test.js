import { assert } from "chai";
import { describe, it as test } from "node:test";
import { eachKind, inputFor } from "../support/fft.js";
import { assertContents, assertRejects, assertThrows } from "../support/index.js";
import { footprint } from "../support/primitives.js";
import { DRY, onRuntime } from "../support/runtimes.js";

const it = onRuntime(test, DRY);

describe("fft in dry mode", () => {
  it("gives a result of the right length that was not executed", { builtins: "cpu" }, async (gpu) => {
    const lengths = [];
    for (const options of eachKind({ shape: [3, 5] })) {
      const out = gpu.fft(gpu.from(inputFor(options, 2)), options);
      lengths.push(out.length);
      await assertRejects(out.read(), "not-executed");
    }
    assert.deepEqual(lengths, [60, 60, 36, 30]);
  });

  it("launches nothing for no blocks", async (gpu) => {
    for (const options of eachKind({ shape: [3, 1009] }))
      await assertContents(gpu.fft(gpu.zeros("f32", 0), options), []);
    assert.equal(gpu.stats().launches, 0);
  });

  it("takes few launches", { profile: { maxComputeWorkgroupStorageSize: 49_152 } }, (gpu) => {
    const launchesFor = (shape, floats) => {
      const before = gpu.stats().launches;
      gpu.scope(() => void gpu.fft(gpu.zeros("f32", floats), { shape }));
      return gpu.stats().launches - before;
    };
    assert.equal(launchesFor(1024, 2 ** 24), 1);
    assert.equal(launchesFor([2048, 2048], 2 ** 23), 3);
    assert.equal(launchesFor(2 ** 22, 2 ** 23), 3);
    assert.equal(launchesFor(1009, 2018), 3);
  });

  it("compiles nothing for a new number of blocks, and leaves no scratch behind", (gpu) => {
    for (const options of [1000, 1009, [300, 50]].flatMap((shape) => eachKind({ shape }))) {
      const transform = (blocks) => gpu.fft(gpu.zeros("f32", inputFor(options).length * blocks), options);
      gpu.scope(() => void transform(1));
      const before = footprint(gpu);
      for (const blocks of [2, 333]) transform(blocks);
      assert.deepEqual(footprint(gpu), { ...before, handles: before.handles + 4 });
    }
  });

  it("needs no scratch for a short line, even in place", { memoryLimit: 2 ** 20 }, async (gpu) => {
    const x = gpu.zeros("f32", 2 ** 18);
    const { launches } = await gpu.rehearse(() => gpu.fft(x, { shape: 1024, out: x }));
    assert.equal(launches, 1);
    assert.strictEqual(gpu.fft(x, { shape: 1024, out: x }), x);
  });

  it("changes nothing if its scratch is refused", { memoryLimit: 2 ** 20 }, async (gpu) => {
    const x = gpu.from(new Float32Array(2 ** 18).fill(3));
    assertThrows(() => gpu.fft(x, { shape: [2048, 64], out: x }), "out-of-memory");
    await assertContents(x.view(0, 2), [3, 3]);
  });
});

describe("fft refuses", () => {
  it("bad arguments, by name", (gpu) => {
    const x = gpu.zeros("f32", 24);
    for (const [input, options, pattern] of [
      [x, undefined, /shape: expected a value/],
      ...[0, -4, 1.5, NaN, Infinity, "4", {}, [], [4, 0], [4, 1.5], [[4]], [1, 1, 1, 4]].map((shape) => [
        x,
        { shape },
        /shape: expected/,
      ]),
      [x, { shape: 4, inverse: 1 }, /inverse: expected true or false/],
      [x, { shape: 4, real: "yes" }, /real: expected true or false/],
      [x, { shape: 4, norm: "ortho" }, /unknown option "norm"/],
      [x, { shape: 5 }, /x: expected a multiple of 10 elements for the shape \[5\]/],
      [x, { shape: 5, real: true }, /x: expected a multiple of 5 /],
      [x, { shape: 8, real: true, inverse: true }, /x: expected a multiple of 10 /],
      [x, { shape: 4, real: true, out: x }, /out: expected 36 elements/],
      [x, { shape: 4, out: x.as("u32") }, /out: expected a buffer of f32/],
      [x.as("f16"), { shape: 4 }, /x: expected a buffer of f32/],
      [[1, 2], { shape: 1 }, /x: expected a DeviceBuffer/],
    ]) {
      assertThrows(() => gpu.fft(input, options), "invalid-argument", pattern);
    }
    assert.include(gpu.stats(), { launches: 0, handles: 1 });
  });

  it("a disposed buffer", (gpu) => {
    const [x, gone] = [gpu.zeros("f32", 8), gpu.zeros("f32", 8)];
    gone.dispose();
    assertThrows(() => gpu.fft(gone, { shape: 4 }), "disposed");
    assertThrows(() => gpu.fft(x, { shape: 4, out: gone }), "disposed");
  });

  it("sizes past a limit", (gpu) => {
    for (const shape of [2 ** 30 + 1, 2 ** 53 - 1, [2 ** 32, 2 ** 32], Array(3).fill(2 ** 53 - 1)]) {
      assertThrows(() => gpu.fft(gpu.zeros("f32", 0), { shape }), "limit", /shape: /);
    }
    assertThrows(() => gpu.fft(gpu.zeros("f32", 2 ** 25 + 2), { shape: 1 }), "limit", /x: /);
    assertThrows(() => gpu.fft(gpu.zeros("f32", 2 ** 25), { shape: 2, real: true }), "limit", /out: /);
    const prime = 2 ** 24 - 3;
    assertThrows(() => gpu.fft(gpu.zeros("f32", 2 * prime), { shape: prime }), "limit", /shape: .* scratch/);
    assert.equal(gpu.stats().launches, 0);
  });

  const profile = { maxBufferSize: 2 ** 40, maxStorageBufferBindingSize: 2 ** 40 };
  it("what a u32 cannot index, whatever the device allows", { profile }, (gpu) => {
    assertThrows(() => gpu.fft(gpu.empty("f32", 2 ** 32), { shape: 4 }), "limit", /x: /);
    assertThrows(() => gpu.fft(gpu.empty("f32", 2 ** 31 - 2), { shape: 2 ** 30 - 1 }), "limit", /shape: .* scratch/);
    assert.equal(gpu.fft(gpu.empty("f32", 2 ** 31), { shape: 2 ** 30 }).length, 2 ** 31);
  });
});
