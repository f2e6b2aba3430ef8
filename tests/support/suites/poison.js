import { assert } from "chai";
import { createRuntime } from "sluice-gpu";
import { coldAndWarm } from "../graphs.js";
import { assertContents, assertRejects } from "../index.js";
import { COPY, add, copyOf } from "../kernels.js";
import { onRuntime, range } from "../runtimes.js";

/** Copies only the first 64 elements, as a kernel with too small a grid does. */
function copyStart(gpu, src) {
  const dst = gpu.empty("f32", src.length);
  gpu.kernel(COPY).launch({ src, dst }, { workgroups: 1 });
  return dst;
}

export function poisonSuite({ describe, it }, defaults) {
  const test = onRuntime(it, { ...defaults, poison: true });

  describe("poison", () => {
    test("is what an empty buffer reads as, before it takes any memory", async (gpu) => {
      await assertContents(gpu.empty("u8", 3), [255, 255, 255]);
      await assertContents(gpu.empty("f32", 2).view(1), [NaN]);
      assert.include(gpu.stats(), { bytesReserved: 0, submits: 0 });
    });

    test("hides a right answer that a pooled buffer still holds", async (gpu) => {
      for (const length of [70, 5000]) {
        const x = gpu.from(range(length));
        copyOf(gpu, x).dispose();
        await assertContents(
          copyStart(gpu, x),
          range(length, (index) => (index < 64 ? index : NaN)),
        );
      }
    });

    test("stays around a write, small or large, and reaches a kernel that reads it", async (gpu) => {
      for (const length of [3, 5000]) {
        const x = gpu.empty("i32", length);
        x.write(new Int32Array(length - 2), 1);
        await assertContents(x, [-1, ...Array(length - 2).fill(0), -1]);
      }
      const unwritten = gpu.empty("f32", 1);
      add(gpu, unwritten, 1);
      await assertContents(unwritten, [NaN]);
    });

    test("leaves zeros, uploads and built-ins as they are, and shows in no trace", { builtins: "cpu" }, async (gpu) => {
      const { result, entries } = await gpu.trace(() => [copyOf(gpu, gpu.zeros("f32", 1)), gpu.from([1, 2])]);
      assert.deepEqual(
        entries.map(({ kind }) => kind).filter((kind) => kind !== "submit"),
        ["launch", "write"],
      );
      await assertContents(result[0], [0]);
      await assertContents(gpu.scan(result[1]), [1, 3]);
    });

    test("is renewed by each launch of a graph", async (gpu) => {
      const x = gpu.from(range(66));
      const graph = gpu.capture(() => {
        copyOf(gpu, x).dispose();
        return [copyOf(gpu, copyStart(gpu, x).view(63)), gpu.empty("f32", 1)];
      });
      await coldAndWarm(gpu, async () => {
        graph.launch();
        await assertContents(graph.result[0], [63, NaN, NaN]);
        await assertContents(graph.result[1], [NaN]);
        for (const result of graph.result) result.fill(0);
      });
    });

    it("takes only a boolean", () => assertRejects(createRuntime({ ...defaults, poison: 1 }), "invalid-argument"));
  });
}
