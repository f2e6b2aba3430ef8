// Dry mode measures nothing, but it finds and uses stored winners as a device does.
import { readFileSync } from "node:fs";
import { describe, it } from "node:test";
import { assert } from "chai";
import { KEY_ARGS } from "../support/key-args.js";
import { OFTEN, ONCE, WORK_NAMES, doubler } from "../support/released-tunables.js";
import { range, withRuntime } from "../support/runtimes.js";
import { spinner, spinnerArgs } from "../support/spinner.js";

const fixture = (name) => JSON.parse(readFileSync(new URL(`../fixtures/${name}`, import.meta.url), "utf8"));
const DRY_DEVICE = "dry////c552bd4a21b91a1e";

const documentOf = (entries) => ({
  format: "sluice-tuning",
  version: 1,
  entries: entries.map((entry) => ({ ...entry, device: DRY_DEVICE })),
});
const withEntries = (entries, body) =>
  withRuntime({ backend: "dry", initialTuning: JSON.stringify(documentOf(entries)) }, body);

describe("tuning that 0.1.0 exported", () => {
  const { entries } = fixture("tuning-0.1.0.json");

  for (const name of WORK_NAMES) {
    it(`gives the winner of a tunable whose work is "${name}", and stays whole`, () =>
      withEntries(entries, async (gpu) => {
        assert.strictEqual(doubler(gpu, name).run(spinnerArgs(gpu)), ONCE);
        assert.include(await doubler(gpu, name).tune(spinnerArgs(gpu)), { source: "cache", best: ONCE });
        assert.deepEqual(JSON.parse(gpu.exportTuning()), documentOf(entries));
      }));
  }

  it("does not vouch for elementwise where the winner had none, nor for a new kernel", () =>
    withEntries(entries, (gpu) => {
      for (const [name, work] of Object.entries({ kernel: "mixed", gemm: "elementwise", elementwise: "mixed" })) {
        assert.strictEqual(doubler(gpu, name, { work }).run(spinnerArgs(gpu)), OFTEN, name);
      }
    }));

  it("answers a budget like the one that cut it short, but not a much larger one", () =>
    withEntries(entries, async (gpu) => {
      const sourceWith = async (budgetMs) => (await spinner(gpu).tune(spinnerArgs(gpu), { budgetMs })).source;
      assert.deepEqual([await sourceWith(500), await sourceWith(60_000)], ["cache", "unmeasured"]);
    }));

  it("keeps a built-in's entry whose text has changed, and no longer answers with it", () => {
    const outdated = [{ ...entries.find(({ name }) => name === "reduce"), kernels: ["0123456789abcdef"] }];
    return withEntries(outdated, async (gpu) => {
      const sum = () => gpu.reduce(gpu.zeros("f32", 1000), "sum");
      sum();
      assert.deepEqual(JSON.parse(gpu.exportTuning()), documentOf(outdated));
      assert.equal((await gpu.rehearse(sum, { tune: true })).tuned[0].source, "unmeasured");
    });
  });
});

describe("the default key", () => {
  const keys = fixture("tuning-keys-0.1.0.json");
  const results = ["0", "1"].map((config) => ({ config, status: "ok", ms: 1 }));
  /** `body` gets a function that runs a tunable, and says whether the winner stored under `key` ran. */
  const withWinnerAt = (key, body) =>
    withEntries([{ name: "t", key, winner: "1", kernels: [], complete: true, results }], (gpu) => {
      const tunable = gpu.tunable({ name: "t", configs: [0, 1], run: (config) => config === 1 });
      return body(tunable.run, gpu);
    });

  for (const [name, argsOf] of Object.entries(KEY_ARGS)) {
    it(`is that of 0.1.0 for ${name}`, () => withWinnerAt(keys[name], (hits, gpu) => assert.isTrue(hits(argsOf(gpu)))));
  }

  it("follows changes to a long array", () =>
    withWinnerAt(keys["a long array of integers"], (hits) => {
      const args = KEY_ARGS["a long array of integers"]();
      const original = args.indices[5000];
      const hitsWith = (value) => ((args.indices[5000] = value), hits(args));
      const values = [original, 1, original, { n: 1 }, original, original + 1];
      assert.deepEqual(values.map(hitsWith), [true, false, true, false, true, true]);
      args.indices.push(1);
      assert.isFalse(hits(args));
    }));

  it("leaves out what cannot be read, or is too long to be", () =>
    withWinnerAt("((n=4))", (hits) => {
      const { proxy, revoke } = Proxy.revocable({}, {});
      revoke();
      const throwing = { get: () => assert.fail("the app never asks for this"), enumerable: true };
      const args = { proxy, vast: new Array(2 ** 31), inner: [Object.defineProperty({}, "broken", throwing)], n: 3 };
      assert.isTrue(hits(Object.defineProperty(args, "broken", throwing)));
    }));

  it("is not made while no winner has the tunable's name", () =>
    withWinnerAt("", (_, gpu) => {
      let reads = 0;
      const args = Object.defineProperty({}, "list", { get: () => range(++reads), enumerable: true });
      gpu.tunable({ name: "other", configs: [0], run() {} }).run(args);
      assert.equal(reads, 0);
    }));
});
