// No configuration wins unless its results were compared, more than once, with the very text that it then runs.
import { assert } from "chai";
import { withPatch } from "../support/faults.js";
import { assertContents } from "../support/index.js";
import { WEBGPU, onRuntime, range, until, withRuntime } from "../support/runtimes.js";
import { FAST, SLOW, SPIN, spin, spinner, spinnerArgs } from "../support/spinner.js";
import { statuses } from "../support/suites/tunables.js";

const test = onRuntime(it, WEBGPU);
const WRONG = "wrong-result";

class Tensor {
  constructor(data) {
    this.data = data;
  }
}

class Guarded {
  #data;
  constructor(data) {
    this.#data = data;
  }
  get broken() {
    throw new Error("the app never asks for this");
  }
  get data() {
    return this.#data;
  }
  get head() {
    return this.#data.view(0, 1);
  }
  get self() {
    return new Guarded(this.#data);
  }
  get values() {
    return this.#data.read();
  }
}

class Sealed {
  #data;
  constructor(data) {
    this.#data = data;
  }
  read() {
    return this.#data.read();
  }
}

describe("what a configuration returns", () => {
  /** Tunes two right configurations and a wrong one. Each has scratch of its own size and contents. */
  async function tuneWrapped(gpu, wrap, { disposesScratch = false, ...spec } = {}) {
    const x = gpu.from([1, 2, 3]);
    const run = ({ gain, scratchLength }) => {
      const scratch = gpu.from(range(scratchLength, () => scratchLength));
      const y = gpu.empty("f32", 3);
      spin(gpu, { gain }, { x, y });
      if (disposesScratch) scratch.dispose();
      return wrap(y, { x, scratch });
    };
    const configs = [2, 2, 3].map((gain, index) => ({ gain, scratchLength: index + 1 }));
    const report = await gpu.tunable({ name: "t", configs, run, ...spec }).tune({}, { force: true });
    x.dispose();
    assert.equal(gpu.stats().handles, 0);
    return statuses(report);
  }

  const visible = {
    "an instance": (y) => new Tensor(y),
    "a getter": (y) => new Guarded(y),
    "a Map": (y) => new Map([["y", y]]),
    "a Map's key": (y) => new Map([[y, 1]]),
    "a Set": (y) => new Set([y]),
    "a field with a symbol for a name": (y) => ({ [Symbol("y")]: y }),
    "all of those, in a cycle": (y) => {
      const outer = new Tensor(new Map([[1, [new Set([new Guarded(y)])]]]));
      return Object.assign(outer, { outer });
    },
  };
  for (const [wrapper, wrap] of Object.entries(visible)) {
    test(`is compared inside ${wrapper}, and its scratch is not`, async (gpu) => {
      assert.deepEqual(await tuneWrapped(gpu, wrap), ["ok", "ok", WRONG]);
    });
  }

  const hidden = {
    "a private field": (y) => new Sealed(y),
    "a closure": (y) => () => y,
    "a private field, beside the unchanged input": (y, { x }) => ({ x, y: new Sealed(y) }),
    "a private field, beside disposed scratch": (y, { scratch }) => Object.assign(new Sealed(y), { scratch }),
  };
  for (const [wrapper, wrap] of Object.entries(hidden)) {
    test(`is found among the buffers left alive when it is in ${wrapper}`, async (gpu) => {
      assert.deepEqual(await tuneWrapped(gpu, wrap, { disposesScratch: true }), ["ok", "ok", WRONG]);
    });
  }

  test("is paired by name, in whatever order the fields were set", async (gpu) => {
    const ways = [
      () => ({ a: gpu.from([1]), b: gpu.from([2]) }),
      () => ({ b: gpu.from([2]), a: gpu.from([1]) }),
      () => ({ b: gpu.from([1]), a: gpu.from([2]) }),
    ];
    const report = await gpu.tunable({ name: "t", configs: ways, run: (way) => way() }).tune();
    assert.deepEqual(statuses(report), ["ok", "ok", WRONG]);
  });

  test("has no getter called when its fields hold every buffer", async (gpu) => {
    let calls = 0;
    const wrap = (y) => Object.defineProperty(new Tensor(y), "lazy", { get: () => calls++ });
    assert.deepEqual(await tuneWrapped(gpu, wrap, { disposesScratch: true }), ["ok", "ok", WRONG]);
    assert.equal(calls, 0);
  });

  test("may be nothing, but then only the default can win, unless the tolerance is unchecked", async (gpu) => {
    const x = gpu.from([1, 2, 3]);
    const run = (config) => gpu.scope(() => spin(gpu, config, { x, y: gpu.empty("f32", 3) }));
    const report = await spinner(gpu, { run }).tune();
    assert.deepEqual([report.best, ...statuses(report)], [SLOW, "ok", "skipped"]);
    assert.match(report.results[1].reason, /no result to compare/);
    assert.strictEqual((await spinner(gpu, { name: "other", run, tolerance: "unchecked" }).tune()).best, FAST);
  });

  test("is compared as floats when elementwise wrote it", async (gpu) => {
    const args = spinnerArgs(gpu);
    const run = (gain) => gpu.elementwise("y = gain * x;", { ...args, gain });
    const tune = (name, configs, tolerance) => gpu.tunable({ name, configs, run, tolerance }).tune().then(statuses);
    assert.deepEqual(await tune("tight", [2, 2.00001, 2.01]), ["ok", "ok", WRONG]);
    assert.deepEqual(await tune("loose", [2, 2.01, 4], 0.05), ["ok", "ok", WRONG]);
  });
});

describe("the fastest configuration", () => {
  test("is checked again after the timing, and the next wins if it fails", async (gpu) => {
    // Tuning reads a GPUBuffer as it is at each replay, so this one can go wrong after its first check.
    const gain = gpu.device.createBuffer({ size: 4, usage: GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST });
    const setGain = (value) => gpu.device.queue.writeBuffer(gain, 0, new Float32Array([value]));
    setGain(2);
    const y = gpu.zeros("f32", 1);
    const run = (config) => (config === "lucky" ? y.copyFrom(gain) : spin(gpu, config, { x: gpu.from([1]), y }));
    const onResults = (results) => results[2].status === "ok" && setGain(3);
    // lavapipe ends any loop after 65,535 rounds, so a third speed has to lie below the slow one.
    const middling = { spins: SLOW.spins / 6 };
    const report = await spinner(gpu, { configs: [SLOW, middling, "lucky"], run }).tune({}, { onResults });
    assert.deepEqual([report.best, ...statuses(report)], [middling, "ok", "ok", WRONG]);
  });

  test("of a built-in does not win if it is right only on positive numbers", async (gpu) => {
    const [a, b] = [gpu.zeros("f16", 512), gpu.zeros("f16", 512)];
    const dot = () => gpu.gemm(a, b, { m: 1, n: 1, k: 512 });
    // This compiles the default as it is. All kernels for halves that come after it lose their inputs' signs.
    await gpu.rehearse(dot);
    const losingSigns = (create, { code, ...rest }) => {
      if (code.includes("count_differences")) return create({ code, ...rest });
      const helper = "fn magnitudes_of(word: u32) -> vec2f { return abs(unpack2x16float(word)); }";
      return create({ code: `${code.replaceAll("unpack2x16float", "magnitudes_of")}\n${helper}`, ...rest });
    };
    const tune = () => gpu.rehearse(dot, { tune: true });
    const [{ best, results }] = (await withPatch(GPUDevice.prototype, "createShaderModule", losingSigns, tune)).tuned;
    assert.equal(best.family, "tiled");
    const caught = results.filter(({ status }) => status === WRONG);
    assert.isNotEmpty(caught);
    for (const { reason } of caught) assert.match(reason, /^on data with many ties/);
  });
});

describe("a text that was not verified", () => {
  /** The fast configuration has a text for each `variant`, which plays no part in the key. */
  const TEXTS = { first: SPIN, second: `${SPIN} // second`, faulty: SPIN.replace("* x[id.x]", "+ x[id.x]") };
  const varying = (gpu) =>
    spinner(gpu, {
      run: (config, args) => (spin(gpu, config === FAST ? { ...FAST, wgsl: TEXTS[args.variant] } : SLOW, args), config),
    });
  const argsFor = (gpu, variant) => ({ ...spinnerArgs(gpu), variant });
  const choices = (gpu, tunable) => Object.keys(TEXTS).map((variant) => tunable.run(argsFor(gpu, variant)));

  test("does not run, until tuning has verified it too", async (gpu) => {
    const tunable = varying(gpu);
    const tune = (variant) => tunable.tune(argsFor(gpu, variant));
    await tune("first");
    assert.deepEqual(choices(gpu, tunable), [FAST, SLOW, SLOW]);
    assert.isUndefined(tunable.best(argsFor(gpu, "second")));

    assert.include(await tune("second"), { source: "measured", best: FAST });
    const faulty = await tune("faulty");
    assert.deepEqual([faulty.best, ...statuses(faulty)], [SLOW, "ok", WRONG]);
    assert.deepEqual(choices(gpu, tunable), [FAST, FAST, SLOW]);
    assert.deepEqual([(await tune("first")).source, (await tune("second")).source], ["cache", "cache"]);

    await withRuntime({ ...WEBGPU, initialTuning: gpu.exportTuning() }, async (next) => {
      const tunable = varying(next);
      await until(() => choices(next, tunable)[0] === FAST);
      assert.deepEqual(choices(next, tunable), [FAST, FAST, SLOW]);
    });
  });

  test("of a built-in is verified by the next rehearsal, and the earlier text stays so", async (gpu) => {
    // A scan in place has the key of any other, and a kernel of its own.
    const x = gpu.zeros("f32", 100);
    const sources = [];
    for (const out of [undefined, x, undefined, x]) {
      const { tuned } = await gpu.rehearse(() => gpu.scan(x, { out }), { tune: { budgetMs: 0 } });
      sources.push(tuned[0].source);
    }
    assert.deepEqual(sources, ["measured", "measured", "cache", "cache"]);
  });

  test("is verified by a rehearsal that meets it under a key which it has met before", async (gpu) => {
    const tunable = varying(gpu);
    const { tuned } = await gpu.rehearse(() => choices(gpu, tunable), { tune: true });
    assert.deepEqual(tuned.map(statuses), [["ok", "ok"]]);
    assert.deepEqual(choices(gpu, tunable), [FAST, FAST, SLOW]);
    const args = argsFor(gpu, "faulty");
    tunable.run(args);
    await assertContents(args.y, [2, 4, 6]);
  });
});
