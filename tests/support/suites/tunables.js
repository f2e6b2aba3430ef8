// What holds for tunables whether or not anything is measured.
import { assert } from "chai";
import { assertContents, assertRejects, assertThrows } from "../index.js";
import { add, copyOf, kernelWith } from "../kernels.js";
import { onRuntime, range } from "../runtimes.js";
import { adder } from "./ending.js";

export const statuses = ({ results }) => results.map(({ status }) => status);
export const overLimit = (gpu) => gpu.kernel(kernelWith("", "", "1 << 20"));

export function tunablesSuite({ describe, it }, defaults) {
  const test = onRuntime(it, defaults);

  describe("tunables", () => {
    test("run the default once, and give its result", async (gpu) => {
      const [x, calls] = [gpu.from([1]), []];
      const run = (config, args) => (calls.push(config), copyOf(gpu, args.x));
      const tunable = gpu.tunable({ name: "t", configs: ["first", "second"], run });
      await assertContents(tunable.run({ x }), [1]);
      assert.deepEqual([calls, tunable.best({ x }), gpu.stats().handles], [["first"], undefined, 2]);
    });

    test("pass over a configuration that fails halfway, with nothing left of it", async (gpu) => {
      const x = gpu.from([1]);
      const run = (fits) => {
        add(gpu, x, 1);
        const copy = copyOf(gpu, x);
        if (!fits) overLimit(gpu);
        return copy;
      };
      await assertContents(gpu.tunable({ name: "t", configs: [false, true], run }).run(), [2]);
      assert.include(gpu.stats(), { handles: 2, launches: 2 });
    });

    test("keep call order inside run, and copy data at the call", async (gpu) => {
      const [x, data] = [gpu.zeros("f32", 1), new Float32Array(1)];
      const run = () =>
        range(3, (value) => {
          x.write(data.fill(value));
          add(gpu, x, 10);
          return gpu.scope(() => copyOf(gpu, copyOf(gpu, x)));
        });
      const copies = gpu.tunable({ name: "t", configs: [0], run }).run();
      for (const [value, copy] of copies.entries()) await assertContents(copy, [value + 10]);
    });

    test("say why for each configuration when none works, unless the call is at fault", async (gpu) => {
      const x = gpu.from([1]);
      const run = (config) => (config === "large" ? overLimit(gpu) : add(gpu, x, "one"));
      const hopeless = gpu.tunable({ name: "hopeless", configs: ["large", "typo"], run });
      const reasons = /hopeless.*large.*maxComputeWorkgroupSizeX.*typo.*"one"/s;
      assertThrows(() => hopeless.run(), "tuning", reasons);
      await assertRejects(hopeless.tune(), "tuning", reasons);
      assertThrows(() => adder(gpu).run({ x: x.as("u32") }), "invalid-argument", /"x"/);
    });

    test("list every combination of fields, and report in that order", async (gpu) => {
      const x = gpu.from([1]);
      const run = ({ fits }) => (fits ? add(gpu, x, 1) : overLimit(gpu));
      const report = await gpu.tunable({ name: "t", configs: { fits: [false, true], tag: ["a", "b"] }, run }).tune();
      assert.deepEqual(
        report.results.map(({ config, status }) => `${config.fits} ${config.tag} ${status}`),
        ["false a failed", "false b failed", "true a ok", "true b ok"],
      );
      assert.include(report, { name: "t", source: gpu.device ? "measured" : "unmeasured" });
      assert.isTrue(report.best.fits);
      await assertContents(x, [1]);
    });

    test("share a winner between calls whose buffers and integers fall in the same buckets", async (gpu) => {
      const tunable = adder(gpu);
      const args = (length, n, other = {}) => ({ x: gpu.zeros("f32", length), n, ...other });
      const { best } = await tunable.tune(args(100, 5));
      for (const alike of [args(128, 8), args(65, 6, { scale: 0.5, name: "a" })])
        assert.equal(tunable.best(alike), best);
      const unlike = [args(129, 5), args(100, 9), args(100, 5, { x: gpu.zeros("u32", 100) })];
      for (const other of unlike) assert.isUndefined(tunable.best(other));
    });

    test("take args that lead to a large web of the app's objects", async (gpu) => {
      const peers = Array.from({ length: 30 }, () => ({}));
      for (const node of peers) node.peers = [...peers];
      const nest = (wrap) => Array.from({ length: 200 }).reduce(wrap, {});
      const x = gpu.zeros("f32", 1);
      const tunable = gpu.tunable({ name: "web", configs: [1], run: (_, { x }) => x.fill(3) });
      tunable.run({ x, peers, chain: nest((prev) => ({ prev })), tree: nest((both) => [both, both]) });
      await assertContents(x, [3]);
    });

    test("follow the app's own key", async (gpu) => {
      const x = gpu.from([1]);
      const tunable = gpu.tunable({ name: "t", configs: [7], run: () => add(gpu, x, 1), key: ({ key }) => key });
      await tunable.tune({ key: ["a,b", 1] });
      const keys = [["a,b", 1], ["a", "b", 1], ["a,b", "1"], true];
      assert.deepEqual(
        keys.map((key) => tunable.best({ key })),
        [7, undefined, undefined, undefined],
      );
      for (const key of [undefined, {}, [x]]) assertThrows(() => tunable.run({ key }), "invalid-argument", /key/);
    });

    test("count a configuration that exposes or disposes an older handle as failed, and refuse it a read", async (gpu) => {
      const x = gpu.from([1]);
      let refusal;
      const configs = [
        () => x.dispose(),
        () => x.expose(),
        () => (refusal = assertRejects(x.read(), "invalid-argument")),
      ];
      const run = (misdeed) => void (add(gpu, x, 1), misdeed());
      const report = await gpu.tunable({ name: "t", configs, run }).tune();
      assert.deepEqual(statuses(report), ["failed", "failed", "ok"]);
      await refusal;
      await assertContents(x, [1]);
    });

    test("refuse a bad specification, bad options and too many configurations", async (gpu) => {
      const sound = { name: "t", configs: [1], run() {} };
      const faults = [{ name: 1 }, { configs: [] }, { configs: 3 }, { configs: { a: 1 } }, { configs: { a: [] } }];
      faults.push({ run: async () => {} }, { run: undefined }, { key: "k" }, { tolerance: -1 }, { tolerance: "any" });
      for (const fault of faults) assertThrows(() => gpu.tunable({ ...sound, ...fault }), "invalid-argument");
      const vast = Object.fromEntries(range(400, (field) => [field, range(10)]));
      for (const configs of [range(4097), vast])
        assertThrows(() => gpu.tunable({ ...sound, configs }), "limit", /4096/);
      for (const options of [{ budget: 1 }, { budgetMs: -1 }, { force: 1 }, { signal: {} }, { onProgress: 1 }, 100]) {
        await assertRejects(gpu.tunable(sound).tune({}, options), "invalid-argument");
      }
    });

    test("refuse to nest without bound", async (gpu) => {
      const endless = gpu.tunable({ name: "endless", configs: [1, 2], run: () => endless.run() });
      assertThrows(() => endless.run(), "limit", /nesting/);
      await assertContents(copyOf(gpu, gpu.from([1])), [1]);
    });

    test("are tuned by a rehearsal, once for each key", async (gpu) => {
      const [tunable, x] = [adder(gpu), gpu.from([1])];
      const body = () => [x, x, gpu.zeros("f32", 500)].forEach((x) => tunable.run({ x }));
      const { tuned, launches } = await gpu.rehearse(body, { tune: true });
      assert.deepEqual([launches, ...tuned.map(statuses)], [3, ["ok", "ok", "ok"], ["ok", "ok", "ok"]]);
      assert.equal(tunable.best({ x }), tuned[0].best);
      await assertContents(x, [1]);
      x.dispose();
      gpu.trim();
      assert.include(gpu.stats(), { handles: 0, bytesReserved: 0 });
    });

    test("reject with the reason of a signal, or with what a progress callback throws", async (gpu) => {
      const [tunable, x, reason] = [adder(gpu), gpu.from([1]), new Error("the app's own")];
      const controller = new AbortController();
      const tunings = [
        () => tunable.tune({ x }, { signal: AbortSignal.abort(reason) }),
        () => tunable.tune({ x }, { signal: controller.signal, onProgress: () => controller.abort(reason) }),
        () => tunable.tune({ x }, { onProgress: () => AbortSignal.abort(reason).throwIfAborted() }),
      ];
      for (const tune of tunings) assert.strictEqual(await tune().catch((error) => error), reason);
      assert.deepEqual(statuses(await tunable.tune({ x })), ["ok", "ok", "ok"]);
    });
  });
}
