import { assert } from "chai";
import { describe, it } from "node:test";
import { assertContents, assertRejects } from "../support/index.js";
import { statuses } from "../support/suites/tunables.js";
import { OVERRUN, shifted } from "./support/kernels.js";
import { assertFault, test, withCpu } from "./support/runtimes.js";
import { OUT, X, main, wgsl } from "./support/wgsl.js";

const BODIES = {
  sound: "out[id.x] = 2 * x[id.x];",
  alike: "out[id.x] = x[id.x] + x[id.x];",
  wrong: "out[id.x] = 3 * x[id.x];",
  overrunning: "out[id.x] = 2 * x[id.x] + 0 * x[id.x + 1];",
  racing: "out[id.x] = 0; out[3 - id.x] = 2 * x[3 - id.x];",
  accumulating: "out[id.x] += 2 * x[id.x];",
  lazy: "if id.x > 0 { out[id.x] = 2 * x[id.x]; }",
  talking: "out[id.x] = 2 * x[id.x]; // @print(id.x)\n",
};

function doubler(gpu, configs) {
  const run = (config, { x }) => {
    const out = gpu.empty("f32", 4);
    gpu.kernel(wgsl`${X} ${OUT} ${main(4)} { ${BODIES[config]} }`).launch({ x, out }, { threads: 4 });
    return out;
  };
  return gpu.tunable({ name: "double", configs, run });
}

describe("tuning", () => {
  test("verifies every configuration, and gives a fault's message as the reason", async (gpu) => {
    const configs = ["sound", "wrong", "overrunning", "racing", "accumulating", "alike"];
    const [tunable, x] = [doubler(gpu, configs), gpu.from([1, 2, 3, 4])];
    const report = await tunable.tune({ x });
    assert.deepEqual(statuses(report), ["ok", "wrong-result", "failed", "failed", "failed", "ok"]);
    assert.include(report, { source: "unmeasured", best: "sound" });
    for (const { config, reason } of report.results.slice(2, 5)) assert.include(reason, BODIES[config]);
    await assertContents(x, [1, 2, 3, 4]);
    await assertContents(tunable.run({ x }), [2, 4, 6, 8]);
  });

  test("does not pass a configuration that leaves out a result, even one of zero", async (gpu) => {
    const { results } = await doubler(gpu, ["sound", "lazy"]).tune({ x: gpu.from([0, 2, 3, 4]) });
    assert.oneOf(results[1].status, ["wrong-result", "failed"]);
  });

  test("takes the first configuration without a fault as the reference", async (gpu) => {
    const report = await doubler(gpu, ["racing", "sound", "wrong"]).tune({ x: gpu.from([1, 2, 3, 4]) });
    assert.deepEqual([report.best, ...statuses(report)], ["sound", "failed", "ok", "wrong-result"]);
  });

  test("rejects with each fault when no configuration is free of one", async (gpu) => {
    const configs = ["overrunning", "racing"];
    const { message } = await assertRejects(doubler(gpu, configs).tune({ x: gpu.from([1, 2, 3, 4]) }), "tuning");
    for (const config of configs) assert.include(message, BODIES[config]);
  });

  it("stores nothing, and verifies again each time", () => {
    let prints = 0;
    return withCpu({ onPrint: () => prints++ }, async (gpu) => {
      const [tunable, x] = [doubler(gpu, ["sound", "talking"]), gpu.from([1, 2, 3, 4])];
      for (const round of [1, 2]) {
        prints = 0;
        assert.equal((await tunable.tune({ x })).source, "unmeasured");
        assert.isAtLeast(prints, 4, `round ${round}`);
      }
      assert.deepEqual(JSON.parse(gpu.exportTuning()).entries, []);
    });
  });

  test("verifies a built-in's configurations in a rehearsal", { subgroupSize: 8 }, async (gpu) => {
    const { tuned } = await gpu.rehearse(() => gpu.reduce(gpu.zeros("f32", 10_000), "sum"), { tune: true });
    assert.lengthOf(tuned, 1);
    assert.equal(tuned[0].source, "unmeasured");
    assert.deepEqual([...new Set(statuses(tuned[0]))], ["ok"]);
  });
});

describe("a tunable's run", () => {
  test("passes a fault on to its result", (gpu) => {
    const tunable = gpu.tunable({ name: "shift", configs: [1], run: (by, { x }) => shifted(gpu, x, by) });
    return assertFault(tunable.run({ x: gpu.zeros("f32", 4) }).read(), OVERRUN);
  });
});
