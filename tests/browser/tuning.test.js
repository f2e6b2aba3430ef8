import { assert } from "chai";
import { assertContents, assertRejects } from "../support/index.js";
import { add, copyOf, kernelWith, shift } from "../support/kernels.js";
import { WEBGPU, onRuntime, range } from "../support/runtimes.js";
import { FAST, SLOW, SPIN, spin, spinner, spinnerArgs } from "../support/spinner.js";
import { overLimit, statuses } from "../support/suites/tunables.js";
import { BRIGHTEN, assertWords, redOf, rowTexture, wordTexture } from "../support/textures.js";

const test = onRuntime(it, WEBGPU);
const WRONG = "wrong-result";

/** Tunes a list of functions, and gives their statuses. */
async function verdicts(gpu, configs, spec) {
  return statuses(
    await gpu.tunable({ name: "t", configs, run: (config) => config(), ...spec }).tune({}, { force: true }),
  );
}

function assertWinnerIsFastest({ best, results }) {
  const times = results.filter(({ status }) => status === "ok").map(({ ms }) => ms);
  assert.equal(results.find(({ config }) => config === best).ms, Math.min(...times));
}

describe("tuning", () => {
  const clocks = {
    "the device's timestamps": undefined,
    "batches back to back, as on hardware": { isSoftware: false },
    "no timestamps": { features: [] },
  };
  for (const [clock, profile] of Object.entries(clocks)) {
    test(`finds the fast one behind one 20 times slower, with ${clock}`, { profile }, async (gpu) => {
      // Enough threads to stand out from the stalls of a busy machine.
      const [tunable, args] = [spinner(gpu), { x: gpu.from(range(192)), y: gpu.zeros("f32", 192) }];
      assert.strictEqual(tunable.run(args), SLOW);
      const report = await tunable.tune(args);
      assert.include(report, { best: FAST, source: "measured" });
      assert.isAbove(report.results[0].ms, report.results[1].ms);
      assert.deepEqual([tunable.best(args), tunable.run(args)], [FAST, FAST]);
      await assertContents(args.y.view(0, 3), [0, 2, 4]);
    });
  }

  test("rules out one over a limit, one that does not compile and those that do nothing", async (gpu) => {
    const args = spinnerArgs(gpu);
    const configs = {
      large: () => overLimit(gpu),
      broken: () => spin(gpu, { wgsl: SPIN.replace("junk * junk", "missing") }, args),
      silent: () => {},
      empty: () => gpu.kernel(kernelWith("", "")).launch({}, { threads: 1 }),
      sound: () => spin(gpu, SLOW, args),
      idle: () => spin(gpu, { wgsl: SPIN.replace("!=", "==") }, args),
    };
    const tunable = gpu.tunable({ name: "t", configs: Object.keys(configs), run: (name) => configs[name]() });
    // The second time, the output already holds the answer.
    for (const force of [false, true]) {
      const report = await tunable.tune(args, { force });
      assert.deepEqual([report.best, ...statuses(report)], ["sound", "failed", "failed", WRONG, WRONG, "ok", WRONG]);
      assert.match(report.results[0].reason, /maxComputeWorkgroupSizeX/);
      assert.match(report.results[1].reason, /missing/);
      tunable.run(args);
      await assertContents(args.y, [2, 4, 6]);
    }
  });

  test("rejects with the reasons when nothing compiles", async (gpu) => {
    const configs = ["first", "second"].map((name) => ({ wgsl: SPIN.replace("junk * junk", name) }));
    await assertRejects(spinner(gpu, { configs }).tune(spinnerArgs(gpu)), "tuning", /first.*second/s);
  });

  test("allows floats a tight error by default, or the tolerance that is given", async (gpu) => {
    const args = spinnerArgs(gpu);
    const configs = [2, 2.00001, 2.01, 3, 3e38].map((gain) => () => spin(gpu, { gain }, args));
    assert.deepEqual(await verdicts(gpu, configs), ["ok", "ok", WRONG, WRONG, WRONG]);
    assert.deepEqual(await verdicts(gpu, configs, { tolerance: 0 }), ["ok", WRONG, WRONG, WRONG, WRONG]);
    assert.deepEqual(await verdicts(gpu, configs, { tolerance: 0.05 }), ["ok", "ok", "ok", WRONG, WRONG]);
    assert.deepEqual(await verdicts(gpu, configs, { tolerance: "unchecked" }), Array(5).fill("ok"));
  });

  test("finds one wrong element of any dtype, and takes NaN for NaN only", async (gpu) => {
    const pairs = [
      ["u32", 2 ** 32 - 1, 2 ** 32 - 2],
      ["i32", -(2 ** 30), 1 - 2 ** 30],
      ["i16", -300, -301],
      ["u8", 200, 201],
      ["f16", 1, 1.1],
      ["f16", NaN, Infinity],
      ["f32", NaN, 1],
      ["f32", Infinity, -Infinity],
    ];
    for (const [dtype, right, wrong] of pairs) {
      const out = gpu.zeros(dtype, 2051);
      const configs = [right, wrong, right].map((last) => () => out.write([...Array(2050).fill(1), last]));
      assert.deepEqual(await verdicts(gpu, configs), ["ok", WRONG, "ok"], `${dtype} ${right}`);
    }
  });

  test("compares the buffers that run returns, and not its scratch", async (gpu) => {
    const x = gpu.from([1, 2, 3]);
    const returning = (config, length = 3) => {
      const y = gpu.empty("f32", length);
      gpu.from([Math.random()]);
      spin(gpu, config, { x, y });
      return { results: [y] };
    };
    const configs = [[{}], [FAST], [{ gain: 3 }], [{}, 2], [{ wgsl: SPIN.replace("!=", "==") }]];
    const calls = configs.map((config) => () => returning(...config));
    assert.deepEqual(await verdicts(gpu, calls), ["ok", "ok", WRONG, WRONG, WRONG]);
    assert.equal(gpu.stats().handles, 1);
  });

  test("starts each from the contents at the call, and changes no buffer of the app's", async (gpu) => {
    const [x, hidden, untouched] = [gpu.from([0, 0, 0]), gpu.from([1, 1]), gpu.from([7])];
    hidden.expose();
    x.write([5, 6, 7]);
    const configs = [
      () => (add(gpu, x.view(1), 2), add(gpu, hidden, 1)),
      () => (x.write([8, 9], 1), hidden.fill(2)),
      () => (add(gpu, x, 2), add(gpu, hidden, 1)),
      () => (x.write([8, 9], 1), hidden.fill(2), untouched.fill(0)),
    ];
    const tuning = verdicts(gpu, configs);
    add(gpu, x, 100);
    const meanwhile = x.read();
    x.dispose();
    gpu.from([-1, -1, -1]);
    assert.deepEqual(await tuning, ["ok", "ok", WRONG, WRONG]);
    assert.deepEqual([...(await meanwhile)], [105, 106, 107]);
    await assertContents(hidden, [1, 1]);
    await assertContents(untouched, [7]);
  });

  test("writes to scratch textures in place of the app's textures and views, and compares those", async (gpu) => {
    const [source, texture] = [
      [1, 2],
      [7, 7],
    ].map((texels) => rowTexture(gpu.device, "r32float", new Float32Array(texels)));
    for (const sink of [texture, texture.createView()]) {
      const brighten = (GAIN, threads) => () =>
        gpu.kernel(BRIGHTEN, { constants: { GAIN } }).launch({ source, sink }, { threads });
      const configs = [brighten(2, 2), brighten(2, 1), brighten(3, 2), brighten(2, 2)];
      assert.deepEqual(await verdicts(gpu, configs), ["ok", WRONG, WRONG, "ok"]);
      await assertContents(redOf(gpu, texture), [7, 7]);
    }
  });

  describe("with textures", () => {
    const floats = (gpu) => rowTexture(gpu.device, "r32float", new Float32Array([1, 2]));
    const brighten = (gpu, GAIN, source, sink) =>
      gpu.kernel(BRIGHTEN, { constants: { GAIN } }).launch({ source, sink }, { threads: 2 });

    test("compares views that run makes, and passes over its temporaries", async (gpu) => {
      const [source, sink] = [floats(gpu), floats(gpu)];
      const onePass = (gain) => () => brighten(gpu, gain, source, sink.createView());
      const twoPasses = (gain) => () => {
        const halfway = floats(gpu);
        brighten(gpu, 2, source, halfway);
        brighten(gpu, gain / 2, halfway, sink.createView());
      };
      const configs = [onePass(4), onePass(4), twoPasses(4), onePass(3), twoPasses(3)];
      assert.deepEqual(await verdicts(gpu, configs), ["ok", "ok", "ok", WRONG, WRONG]);
      await assertContents(redOf(gpu, sink), [1, 2]);
    });

    test("tells configurations apart that read a texture and then write it", async (gpu) => {
      const [a, b] = [floats(gpu), floats(gpu)];
      const thereAndBack = (gain) => () => (brighten(gpu, gain, a, b), brighten(gpu, 1, b, a));
      assert.deepEqual(await verdicts(gpu, [2, 2, 3].map(thereAndBack)), ["ok", "ok", WRONG]);
    });

    test("will not vouch for a read of what may have been written through another object", async (gpu) => {
      const [source, halfway, sink] = [floats(gpu), floats(gpu), floats(gpu)];
      const [view, sourceView] = [halfway.createView(), source.createView()];
      const through = (written, read) => (gain) => () => {
        brighten(gpu, 2, sourceView, written);
        brighten(gpu, 2, sourceView, sink);
        brighten(gpu, gain, read, sink);
      };
      assert.deepEqual(await verdicts(gpu, [2, 2, 3].map(through(view, view))), ["ok", "ok", WRONG]);
      for (const hidden of [through(view, halfway), through(halfway, view)]) {
        await assertRejects(verdicts(gpu, [2, 3].map(hidden)), "tuning", /one view object/);
        assert.deepEqual(await verdicts(gpu, [2, 2].map(hidden), { tolerance: "unchecked" }), ["ok", "ok"]);
      }
    });
  });

  describe("with DeviceTextures", () => {
    test("works on copies of them as they are at the call, and compares those written or returned", async (gpu) => {
      const [src, dst] = [wordTexture(gpu, [1, 2, 3]), wordTexture(gpu, [7, 7, 7])];
      const inTwoPasses = (k, result) => () =>
        gpu.scope(() => {
          const [halfway, last] = [gpu.texture({ size: [3], format: "r32uint" }), result()];
          shift(gpu, src, halfway, k);
          shift(gpu, halfway, last);
          return last;
        });
      const right = () => dst.write(Uint32Array.of(4, 2, 3)) ?? dst;
      const inPlace = [inTwoPasses(1, () => dst), right, inTwoPasses(2, () => dst)];
      assert.deepEqual(await verdicts(gpu, inPlace), ["ok", "ok", WRONG]);
      const returning = [1, 1, 2].map((k) => inTwoPasses(k, () => wordTexture(gpu, [0, 0, 0])));
      assert.deepEqual(await verdicts(gpu, returning), ["ok", "ok", WRONG]);
      await assertWords(dst, [7, 7, 7]);
      assert.equal(gpu.stats().handles, 2);
    });

    test("leaves wrapped objects alone, whether or not they can be copied", async (gpu) => {
      const { COPY_SRC, STORAGE_BINDING, TEXTURE_BINDING } = GPUTextureUsage;
      for (const usage of [COPY_SRC, 0].map((copy) => copy | STORAGE_BINDING | TEXTURE_BINDING)) {
        const [src, dst] = [1, 7].map((word) => rowTexture(gpu.device, "r32uint", Uint32Array.of(word, 2), usage));
        const by = (k) => () => gpu.scope(() => shift(gpu, gpu.wrap(src), gpu.wrap(dst), k));
        assert.deepEqual(await verdicts(gpu, [1, 1, 2].map(by)), ["ok", "ok", WRONG]);
        const after = wordTexture(gpu, [0, 0]);
        shift(gpu, dst, after);
        await assertWords(after, [2, 7]);
      }
    });

    test("allows one step in a normalised format, and no more", async (gpu) => {
      const texture = gpu.texture({ size: [1], format: "r8unorm" });
      const configs = [100, 101, 103].map((byte) => () => texture.write(Uint8Array.of(byte)));
      assert.deepEqual(await verdicts(gpu, configs), ["ok", "ok", WRONG]);
    });

    test("keys winners by format and bucketed size", async (gpu) => {
      const tunable = gpu.tunable({ name: "t", configs: [1], run: (_, { dst }) => dst.copyFrom(dst) });
      const args = (size, format = "r32uint") => ({ dst: gpu.texture({ size, format }) });
      await tunable.tune(args([100, 3]));
      const others = [args([128, 4]), args([129, 4]), args([100, 3], "r32sint")];
      assert.deepEqual(
        others.map((it) => tunable.best(it)),
        [1, undefined, undefined],
      );
    });
  });

  test("takes built-ins and other tunables inside run", async (gpu) => {
    const [a, inner] = [gpu.from([1, 2, 3, 4]), spinner(gpu)];
    const configs = [
      () => gpu.gemm(a, a, { m: 2, n: 2, k: 2, alpha: 2 }),
      () => {
        const y = gpu.empty("f32", 4);
        inner.run({ x: gpu.gemm(a, a, { m: 2, n: 2, k: 2 }), y });
        return y;
      },
      () => gpu.gemm(a, a, { m: 2, n: 2, k: 2, alpha: 3 }),
    ];
    assert.deepEqual(await verdicts(gpu, configs), ["ok", "ok", WRONG]);
  });

  test("answers from its cache, unless forced or cut short by a budget", async (gpu) => {
    const [tunable, args] = [spinner(gpu), spinnerArgs(gpu)];
    const hurried = await tunable.tune(args, { budgetMs: 0 });
    assert.deepEqual([hurried.best, ...statuses(hurried)], [SLOW, "ok", "skipped"]);
    const [measured, cached] = await Promise.all([tunable.tune(args), tunable.tune(args)]);
    assert.include(measured, { source: "measured", best: FAST });
    assert.deepEqual(cached, { ...measured, source: "cache" });
    assert.equal((await tunable.tune(args, { force: true })).source, "measured");
  });

  test("goes on with a larger budget, and keeps a fuller search unless forced", async (gpu) => {
    const configs = [SLOW, { spins: 30_000 }, { gain: 3 }, { spins: 40_000 }, FAST];
    const [tunable, args] = [spinner(gpu, { configs }), spinnerArgs(gpu)];
    const tune = async (options) => {
      const report = await tunable.tune(args, options);
      assertWinnerIsFastest(report);
      return [report.source, ...statuses(report)].join(" ");
    };
    assert.equal(await tune({ budgetMs: 0 }), "measured ok skipped skipped skipped skipped");
    assert.equal(await tune({ budgetMs: 0 }), "cache ok skipped skipped skipped skipped");
    assert.equal(await tune({ budgetMs: 0.002 }), "measured ok ok wrong-result skipped skipped");
    assert.equal(await tune({ budgetMs: 0.001 }), "cache ok ok wrong-result skipped skipped");
    assert.equal(await tune({ budgetMs: 60_000 }), "measured ok ok wrong-result ok ok");
    assert.equal(await tune({ budgetMs: 0 }), "cache ok ok wrong-result ok ok");
    assert.strictEqual(tunable.run(args), FAST);
    assert.equal(await tune({ budgetMs: 0, force: true }), "measured ok skipped skipped skipped skipped");
  });

  test("keeps its results when a configuration is added and the budget is small", async (gpu) => {
    const [configs, args] = [[SLOW, { gain: 3 }, { spins: 30_000 }, FAST], spinnerArgs(gpu)];
    await spinner(gpu, { configs }).tune(args);
    const report = await spinner(gpu, { configs: [...configs, { spins: 50_000 }] }).tune(args, { budgetMs: 0 });
    assert.deepEqual([report.best, ...statuses(report)], [FAST, "ok", WRONG, "ok", "ok", "ok"]);
  });

  test(
    "gives the winner the least time, however close the others are",
    { profile: { isSoftware: false } },
    async (gpu) => {
      const tunable = spinner(gpu, { configs: { spins: [3000, 3001, 3002, 3003, 3004, 3005] } });
      for (let search = 0; search < 3; search++) {
        assertWinnerIsFastest(await tunable.tune(spinnerArgs(gpu), { force: true }));
      }
    },
  );

  test("reports progress up to the total, lets timers run, and stays out of the app's trace", async (gpu) => {
    const [steps, x] = [[], gpu.zeros("f32", 1)];
    let ticks = 0;
    const timer = setInterval(() => ticks++);
    const onProgress = (done, total) => (steps.push([done, total]), add(gpu, x, 1));
    const tunable = spinner(gpu, { configs: { spins: [1, 2, 3, 4] } });
    const { entries } = await gpu.trace(() => tunable.tune(spinnerArgs(gpu), { onProgress }));
    clearInterval(timer);
    assert.deepEqual([steps[0], steps.at(-1), ticks > 0], [[1, 4], [4, 4], true]);
    assert.isTrue(steps.every(([done], index) => index === 0 || done >= steps[index - 1][0]));
    assert.deepEqual(
      entries.filter(({ kind }) => kind === "launch").map(({ label }) => label),
      steps.map(() => "add"),
    );
    await assertContents(x, [steps.length]);
  });

  test("that is aborted stores nothing and leaves no memory", async (gpu) => {
    const [tunable, args, controller] = [spinner(gpu), spinnerArgs(gpu), new AbortController()];
    const aborted = tunable.tune(args, { signal: controller.signal });
    controller.abort();
    assert.equal((await aborted.catch((error) => error)).name, "AbortError");
    // Searches take turns, so the first has ended when this one has.
    await verdicts(gpu, [() => {}]);
    assert.isUndefined(tunable.best(args));
    Object.values(args).forEach((buffer) => buffer.dispose());
    gpu.trim();
    assert.equal(gpu.stats().bytesReserved, 0);
  });

  test("needs no more memory for many configurations than for a few", async (gpu) => {
    const x = gpu.from(range(1 << 16));
    const peakAfter = async (count) => {
      await verdicts(
        gpu,
        range(count, () => () => copyOf(gpu, copyOf(gpu, x))),
      );
      return gpu.stats().peakBytesReserved;
    };
    const few = await peakAfter(3);
    assert.isAtMost(await peakAfter(24), few + 2 * x.byteLength);
  });

  test("in a rehearsal gets past a default that does not compile", async (gpu) => {
    const configs = [{ wgsl: SPIN.replace("junk * junk", "missing") }, FAST];
    const { tuned } = await gpu.rehearse(() => spinner(gpu, { configs }).run(spinnerArgs(gpu)), { tune: true });
    assert.deepEqual(tuned.map(statuses), [["failed", "ok"]]);
  });

  test("in a rehearsal uses what the body uploaded, and non-zero data where it launched", async (gpu) => {
    const scaler = spinner(gpu, { configs: [{ gain: 2 }, { gain: 3 }] });
    const setter = (x) => ({ name: "setter", configs: [0, 1], run: (way) => (way ? x.fill(6) : add(gpu, x, 1)) });
    const older = gpu.zeros("f32", 3);
    const body = () => {
      scaler.run({ x: copyOf(gpu, older), y: gpu.zeros("f32", 3) });
      older.copyFrom(gpu.from([5, 5, 5]));
      gpu.tunable(setter(older)).run();
    };
    const { tuned } = await gpu.rehearse(body, { tune: true });
    assert.deepEqual(tuned.map(statuses), [
      ["ok", WRONG],
      ["ok", "ok"],
    ]);
    await assertContents(older, [0, 0, 0]);
    const again = await gpu.rehearse(body, { tune: { budgetMs: 1000 } });
    assert.deepEqual([...new Set(again.tuned.map(({ source }) => source))], ["cache"]);
  });
});
