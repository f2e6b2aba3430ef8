// Where a fault goes, and what its error holds.
import { assert } from "chai";
import { describe } from "node:test";
import { assertContents, assertRejects, assertThrows } from "../support/index.js";
import { range } from "../support/runtimes.js";
import { OVERRUN, SHIFT, overrun, run, shifted } from "./support/kernels.js";
import { ONE, assertFault, test } from "./support/runtimes.js";
import { OUT, main, markedLine, markedLines, wgsl } from "./support/wgsl.js";

describe("a fault", () => {
  test("reaches whatever is computed or copied from the launch's outputs", async (gpu) => {
    const [spoilt, copy, doubled] = [overrun(gpu), gpu.zeros("f32", 4), gpu.empty("f32", 4)];
    const texture = gpu.texture({ size: [4, 1], format: "r32float" });
    copy.copyFrom(spoilt);
    texture.copyFrom(spoilt);
    gpu.elementwise("y = 2 * x;", { x: copy, y: doubled });
    const heirs = [copy, texture, doubled, shifted(gpu, spoilt, 0), gpu.reduce(doubled, "sum"), spoilt.view(0, 1)];
    for (const heir of [...heirs, spoilt, spoilt]) await assertFault(heir.read(), OVERRUN);
  });

  test("reaches every output of its launch", async (gpu) => {
    const [out, other] = [gpu.zeros("f32", 1), gpu.zeros("f32", 1)];
    const text = wgsl`${OUT} var<storage, read_write> other: f32; ${main(1)} { other = 1; out[id.x + 1] = 1; }`;
    gpu.kernel(text).launch({ out, other }, ONE);
    await assertFault(other.read(), { variable: "out" });
  });

  test("spares the launch's inputs, and the other launches of its batch", async (gpu) => {
    const x = gpu.from([1, 2, 3, 4]);
    // A kernel that is still compiling would be submitted apart.
    await assertContents(shifted(gpu, x, 0), [1, 2, 3, 4]);
    const [before, spoilt, after] = [0, 1, 0].map((by) => shifted(gpu, x, by));
    for (const sound of [before, after, x]) await assertContents(sound, [1, 2, 3, 4]);
    await assertFault(spoilt.read(), OVERRUN);
  });

  test("spares a read or a copy from before its launch", async (gpu) => {
    const [out, copy] = [gpu.from([5, 6, 7, 8]), gpu.empty("f32", 4)];
    copy.copyFrom(out);
    const earlier = out.read();
    shifted(gpu, gpu.zeros("f32", 4), 1, out);
    assert.deepEqual([...(await earlier)], [5, 6, 7, 8]);
    await assertContents(copy, [5, 6, 7, 8]);
    await assertFault(out.read(), OVERRUN);
  });

  test("is reported by sync, once, where nothing reads the outputs", async (gpu) => {
    overrun(gpu).dispose();
    await assertFault(gpu.sync(), OVERRUN);
    await gpu.sync();
  });

  test("is cleared by overwriting an output whole, and not by less", async (gpu) => {
    const overwrites = [(x) => x.fill(7), (x) => x.write([7, 7, 7, 7]), (x) => x.copyFrom(gpu.from([7, 7, 7, 7]))];
    for (const overwrite of overwrites) {
      const spoilt = overrun(gpu);
      spoilt.write([1, 2, 3]);
      await assertFault(spoilt.read(), OVERRUN);
      overwrite(spoilt);
      await assertContents(spoilt, [7, 7, 7, 7]);
    }
  });

  test("is left to sync when its output is overwritten in the same batch", async (gpu) => {
    const spoilt = overrun(gpu);
    spoilt.fill(7);
    await assertContents(spoilt, [7, 7, 7, 7]);
    await assertFault(gpu.sync(), OVERRUN);
  });

  test("does not pass to the next user of a pooled buffer", async (gpu) => {
    gpu.scope(() => void overrun(gpu));
    await assertContents(shifted(gpu, gpu.from([1, 2, 3, 4]), 0), [1, 2, 3, 4]);
    await assertFault(gpu.sync(), OVERRUN);
  });
});

describe("the error of a fault", () => {
  test("quotes the line, and names the kernel, the variable, the index and the thread", async (gpu) => {
    const [x, out] = [gpu.zeros("f32", 1234), gpu.empty("f32", 1230)];
    gpu.kernel(SHIFT, { label: "décalage 🌊" }).launch({ x, by: 5, out }, { threads: 1230 });
    const { message } = await assertFault(out.read(), { kernel: "décalage 🌊", index: 1234, thread: [1229, 0, 0] });
    for (const part of ["out[id.x] = x[id.x + by];", "décalage 🌊", "1234", "1229"]) assert.include(message, part);
    assert.match(message.replaceAll("out[id.x] = x[id.x + by];", ""), /\bx\b/);
  });

  test("names a kernel with no label by its entry point, and a thread in three dimensions", async (gpu) => {
    const text = wgsl`${OUT} ${main(2, 2, 2)} { if all(id == vec3(1, 2, 5)) { out[id.z] = 1; } }`;
    await assertFault(run(gpu, text, undefined, { workgroups: [1, 2, 3] }), { kernel: "main", thread: [1, 2, 5] });
  });

  test("has one fault for a place, however many threads meet it", async (gpu) => {
    await assertFault(shifted(gpu, gpu.zeros("f32", 1000), 1000).read(), { line: OVERRUN.line });
  });

  for (const places of [3, 12]) {
    test(`has ${Math.min(places, 8)} faults for a kernel with ${places} places`, async (gpu) => {
      const stores = range(places, (lane) => `if lane == ${lane} { out[lane + 4] = 1; } // <- fault`);
      const text = wgsl`${OUT} ${main(places)} { ${stores.join("\n")}
        }`;
      const { faults } = await assertRejects(run(gpu, text), "kernel-fault");
      const lines = faults.map(({ line }) => line);
      assert.lengthOf(lines, Math.min(places, 8));
      assert.lengthOf(new Set(lines), lines.length);
      assert.includeMembers(markedLines(text), lines);
    });
  }

  test("tells two places on one line apart", async (gpu) => {
    const text = wgsl`${OUT} ${main(2)} { if lane == 0 { out[lane + 4] = 1; } else { out[lane + 8] = 1; } }`;
    const { faults } = await assertRejects(run(gpu, text), "kernel-fault");
    const inOrder = faults.toSorted((a, b) => a.column - b.column);
    assert.deepEqual(
      inOrder.map(({ index }) => index),
      [4, 9],
    );
  });

  test("gives each access of a race its own line and thread", async (gpu) => {
    const text = wgsl`${OUT} ${main(4)} {
      if id.x == 1 { out[2] = 1; } // <- store
      if id.x == 6 { out[3] = out[2]; } // <- load
    }`;
    const { faults } = await assertFault(run(gpu, text, undefined, { threads: 8 }), { kind: "race", index: 2 });
    const accesses = [faults[0], faults[0].other].map(({ line, thread }) => [line, thread[0]]);
    assert.sameDeepMembers(accesses, [
      [markedLine(text, "<- store"), 1],
      [markedLine(text, "<- load"), 6],
    ]);
  });

  test("is the only kind with faults", async (gpu) => {
    assert.deepEqual(assertThrows(() => gpu.zeros("f32", -1), "invalid-argument").faults, []);
    assert.deepEqual((await assertRejects(run(gpu, wgsl`${OUT} ${main(1)} { out[0] = no; }`), "compile")).faults, []);
  });
});
