// Built-ins and the tuner on `empty` buffers of which only a part has been written.
import { assert } from "chai";
import { describe } from "node:test";
import { assertContents, assertRejects } from "../support/index.js";
import { range } from "../support/runtimes.js";
import { statuses } from "../support/suites/tunables.js";
import { assertFault, test } from "./support/runtimes.js";

/** Five rows with room for eight, of which each has its first three written. Row `r` holds `r + 1`. */
function gappyRows(gpu) {
  const rows = gpu.empty("f32", 40);
  for (const row of range(5)) rows.view(8 * row, 3).fill(row + 1);
  return rows;
}

describe("gemm", () => {
  test("ignores the unwritten gaps between rows, along k and along n", async (gpu) => {
    const [rows, ones] = [gappyRows(gpu), gpu.from(range(15, () => 1))];
    const alongK = gpu.gemm(rows, ones.view(0, 6), { m: 5, n: 2, k: 3, lda: 8 });
    await assertContents(alongK, [3, 3, 6, 6, 9, 9, 12, 12, 15, 15]);
    await assertContents(gpu.gemm(ones.view(0, 10), rows, { m: 2, n: 3, k: 5, ldb: 8 }), [15, 15, 15, 15, 15, 15]);
  });

  test("has a fault where a result depends on an unwritten element", async (gpu) => {
    const product = gpu.gemm(gappyRows(gpu), gpu.from(range(8, () => 1)), { m: 5, n: 2, k: 4, lda: 8 });
    const { faults } = await assertRejects(product.read(), "kernel-fault", /from inputs that nothing has written/);
    assert.deepInclude(faults[0], { kind: "uninitialized", kernel: "gemm" });
  });
});

describe("the other built-ins", () => {
  test("take a written view between unwritten elements", async (gpu) => {
    const third = () => gappyRows(gpu).view(16, 3);
    await assertContents(gpu.reduce(third(), "sum"), [9]);
    await assertContents(gpu.scan(third()), [3, 6, 9]);
    const [keys, x] = [third(), third()];
    gpu.sort(keys);
    gpu.elementwise("x = x + 1;", { x });
    await assertContents(keys, [3, 3, 3]);
    await assertContents(x, [4, 4, 4]);
  });

  test("have a fault on an unwritten element, whatever its value", (gpu) =>
    assertRejects(gpu.reduce(gappyRows(gpu), "min").read(), "kernel-fault", /uninitialized.*`x`/s));

  test("may write the bytes of one word in two calls", async (gpu) => {
    const y = gpu.empty("u8", 6);
    gpu.elementwise("if (i % 2 == 0) { y = 1; }", { y });
    await assertFault(y.read(), { kind: "uninitialized", index: 1 });
    gpu.elementwise("if (i % 2 == 1) { y = 2; }", { y });
    await assertContents(y, [1, 2, 1, 2, 1, 2]);
  });
});

describe("tuning", () => {
  test("compares outputs that the configurations write only in part", async (gpu) => {
    const run = (statements, { rows }) => gpu.elementwise(`if (i % 8 < 3) { ${statements} }`, { rows });
    const configs = ["rows = 2 * rows;", "rows = rows + rows;", "rows = 3 * rows;"];
    const report = await gpu.tunable({ name: "double", configs, run }).tune({ rows: gappyRows(gpu) });
    assert.deepEqual(statuses(report), ["ok", "ok", "wrong-result"]);
  });

  test("verifies each configuration of a built-in", { subgroupSize: 8 }, async (gpu) => {
    const x = gpu.from(range(3000));
    const { tuned } = await gpu.rehearse(() => void gpu.scan(x), { tune: true });
    assert.isAbove(tuned[0].results.length, 2);
    assert.deepEqual(new Set(statuses(tuned[0])), new Set(["ok"]));
  });
});
