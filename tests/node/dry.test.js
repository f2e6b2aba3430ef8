import { readFileSync } from "node:fs";
import { describe, it } from "node:test";
import { assert } from "chai";
import { createRuntime } from "sluice-gpu";
import { assertContents, assertRejects, assertThrows } from "../support/index.js";
import { ADD, BROKEN, COUNT, SUM, add, copyOf, kernelWith } from "../support/kernels.js";
import { DRY, onRuntime, range, until, withRuntime } from "../support/runtimes.js";
import { FAST, SLOW, spinner, spinnerArgs } from "../support/spinner.js";

const test = onRuntime(it, { backend: "dry" });
const fixture = (name) => readFileSync(new URL(`../fixtures/${name}`, import.meta.url), "utf8");
const GIB = 2 ** 30;
const LARGE = { maxBufferSize: 4 * GIB, maxStorageBufferBindingSize: 4 * GIB };

describe("a dry runtime", () => {
  it("is what the error recommends where there is no WebGPU", () =>
    assertRejects(createRuntime(), "unavailable", /navigator\.gpu.*backend: "dry"/));

  test("has no device, and nothing to expose", (gpu) => {
    assert.isNull(gpu.device);
    assertThrows(() => gpu.from([1]).expose(), "unsupported");
  });

  test("checks declarations, and not function bodies", async (gpu) => {
    assert.deepEqual(await gpu.kernel(BROKEN).compile(), []);
    assertThrows(() => gpu.kernel(BROKEN.replace("array<f32>", "array<f33>")), "compile", /f33/);
  });

  test("rejects a read of what a kernel would have written, naming it, until that is overwritten", async (gpu) => {
    const [x, copied] = [gpu.from([1, 2]), gpu.zeros("f32", 3)];
    const y = copyOf(gpu, x);
    add(gpu, y, 1);
    copied.copyFrom(y);
    y.write([0], 1);
    for (const buffer of [y, copied]) await assertRejects(buffer.read(), "not-executed", /"copy".*"add"/);
    y.fill(3);
    await assertContents(y, [3, 3]);
    await assertContents(x, [1, 2]);
  });

  test("can read zeros there instead, with the rest as it was", { unexecuted: "zeros" }, async (gpu) => {
    const x = gpu.from([1, 2, 3]);
    add(gpu, x.view(1, 1), 1);
    await assertContents(x, [1, 0, 3]);
  });

  test("plans 64 GiB in less than 100 MB of the process", { profile: LARGE }, async (gpu) => {
    const before = process.memoryUsage.rss();
    const layers = range(32, () => gpu.zeros("f32", GIB / 4));
    for (const layer of layers) {
      layer.fill(2);
      layer.write([5], 1000);
      copyOf(gpu, layer).copyFrom(layer);
    }
    assert.include(gpu.stats(), { bytesInUse: 64 * GIB });
    assert.isAtLeast(gpu.stats().peakBytesReserved, 64 * GIB);
    await assertContents(layers[31].view(999, 3), [2, 5, 2]);
    assert.isBelow(process.memoryUsage.rss() - before, 100e6);
  });

  test(
    "keeps views more than 4 GiB into a buffer apart",
    { ...DRY, profile: { maxBufferSize: 9 * GIB } },
    async (gpu) => {
      const [huge, total] = [gpu.zeros("f32", (9 * GIB) / 4), gpu.zeros("f32", 1)];
      const views = [0, 4 * GIB, 4 * GIB + 4, 8 * GIB].map((bytes) => huge.view(bytes / 4, 1));
      views.forEach((view, index) => view.write([10 ** index]));
      for (const view of views) add(gpu, view, 1);
      for (const view of views) add(gpu, total, view);
      await assertContents(total, [1115]);
    },
  );

  test("says whether a plan fits a memoryLimit", { profile: LARGE, memoryLimit: 3 * GIB }, (gpu) => {
    const x = gpu.zeros("f32", GIB / 4);
    range(10, () => gpu.scope(() => void copyOf(gpu, copyOf(gpu, x))));
    assertThrows(() => copyOf(gpu, copyOf(gpu, copyOf(gpu, x))), "out-of-memory", /memoryLimit of 3221225472/);
  });

  it("takes inherited options, and reads each option once", async () => {
    const gpu = await createRuntime(Object.create({ backend: "dry", builtins: "cpu" }));
    const fresh = (name, rest) =>
      Object.defineProperty(rest, name, { enumerable: true, get: () => gpu.zeros("f32", 2) });
    const x = gpu.from([2, 3]);
    await assertContents(gpu.scan(x, fresh("out", {})), [2, 5]);
    await assertContents(gpu.gemm(x, gpu.from([5]), fresh("c", { m: 2, n: 1, k: 1 })), [10, 15]);
    gpu.dispose();
  });

  test("has at most 4 TiB in a buffer, whatever the profile", { profile: { maxBufferSize: Infinity } }, (gpu) => {
    gpu.empty("u8", 2 ** 42).fill(1);
    assertThrows(() => gpu.empty("u8", 2 ** 52), "limit", /maxBufferSize/);
  });

  test("batches launches of new kernels together after a task, as a device would have answered by then", async (gpu) => {
    const x = gpu.from([1]);
    const alternate = () => range(10, () => add(gpu, copyOf(gpu, x), 1));
    alternate();
    await until(() => gpu.properties.pendingLaunches === 0);
    alternate();
    assert.equal(gpu.properties.pendingLaunches, 20);
  });

  test("takes the first valid configuration, and exports none", async (gpu) => {
    assert.include(await spinner(gpu).tune(spinnerArgs(gpu)), { best: SLOW, source: "unmeasured" });
    assert.isEmpty(JSON.parse(gpu.exportTuning()).entries);
  });
});

describe("stand-ins", () => {
  /** Runs `body` with a stand-in for each label, and gives their calls. */
  async function callsDuring(labels, body) {
    const calls = [];
    const standIns = Object.fromEntries(labels.map((label) => [label, (...call) => void calls.push([label, ...call])]));
    await withRuntime({ backend: "dry", standIns }, (gpu) => body(gpu, calls));
    return calls;
  }

  it("are called inside launch, by label, with typed arrays, plain values as given, and the workgroups", () =>
    callsDuring(["mine"], (gpu, calls) => {
      const declarations = `struct S { a: u32, b: f32 } @group(0) @binding(0) var<storage> v: array<f32>;
        @group(0) @binding(1) var<storage, read_write> s: S;`;
      const kernel = gpu.kernel(kernelWith(declarations, "s.b = v[0];", "8"), { label: "mine" });
      const [v, s] = [[1, 2], gpu.from(range(6), "i16").view(2)];
      kernel.launch({ v, s }, { threads: [17, 2] });
      assert.deepEqual(calls, [["mine", { v, s: new Int16Array([2, 3, 4, 5]) }, [3, 2, 1], { constants: {} }]]);
      assert.strictEqual(calls[0][1].v, v);
    }));

  it("get the plain values that an object's class provides", async () => {
    const [[, { k }]] = await callsDuring(["add"], (gpu) => {
      const args = new (class {
        x = gpu.zeros("f32", 1);
        get k() {
          return 4;
        }
      })();
      gpu.kernel(ADD).launch(args, { threads: 1 });
    });
    assert.equal(k, 4);
  });

  it("are not called on unexecuted input, for an empty grid, in a rehearsal or in tuning", async () => {
    const calls = await callsDuring(["add", "count"], async (gpu) => {
      const [x, groups] = [gpu.from([1]), gpu.zeros("u32", 1)];
      const unexecuted = copyOf(gpu, x);
      add(gpu, unexecuted, 1);
      await assertRejects(unexecuted.read(), "not-executed", /"copy"/);
      gpu.kernel(COUNT).launch({ groups }, { threads: 0 });
      gpu.kernel(COUNT).launch({ groups }, { indirectWorkgroups: gpu.from([65536, 1, 1], "u32") });
      const tunable = gpu.tunable({ name: "t", configs: [1, 2], run: (k) => add(gpu, x, k) });
      await gpu.rehearse(() => (add(gpu, x, 1), tunable.run()), { tune: true });
      await tunable.tune({}, { force: true });
    });
    assert.isEmpty(calls);
  });

  const vandal = ({ a, out }) => void (a.fill(9), out.fill(1));
  test("change only what the kernel may write", { standIns: { twice: vandal } }, async (gpu) => {
    const [a, out] = [gpu.from([5]), gpu.zeros("f32", 1)];
    gpu.kernel(SUM, { entryPoint: "twice" }).launch({ a, out }, { threads: 1 });
    await assertContents(a, [5]);
    await assertContents(out, [1]);
  });

  it("that throw, are async, detach an array or recur without end change nothing", async () => {
    let misdeed;
    await withRuntime({ backend: "dry", standIns: { add: ({ x }) => misdeed(x.fill(9)) } }, async (gpu) => {
      const x = gpu.from([1]);
      const launchWith = (given) => () => ((misdeed = given), add(gpu, x, 1));
      assert.throws(
        launchWith(() => assert.fail("the app's own")),
        "the app's own",
      );
      const [late, detach] = [
        async () => assert.fail("too late"),
        ({ buffer }) => void structuredClone(buffer, { transfer: [buffer] }),
      ];
      for (const given of [late, detach]) assertThrows(launchWith(given), "invalid-argument");
      assertThrows(
        launchWith(() => add(gpu, x, 1)),
        "limit",
      );
      assert.equal(gpu.stats().launches, 0);
      await assertContents(x, [1]);
    });
  });

  it("may call back into the runtime, to dispose an argument or the runtime itself", async () => {
    let during;
    await withRuntime({ backend: "dry", standIns: { add: () => during() } }, async (gpu) => {
      const x = gpu.from([1]);
      during = () => (gpu.from([2]).dispose(), x.dispose(), gpu.trim());
      add(gpu, x, 1);
      assert.include(gpu.stats(), { handles: 0, launches: 1 });
      during = () => gpu.dispose();
      assertThrows(() => add(gpu, gpu.from([1]), 1), "disposed");
    });
  });
});

describe("a saved profile of version 1", () => {
  const profile = JSON.parse(fixture("profile-v1.json"));

  test("opens whole", { profile }, (gpu) => {
    assert.deepInclude(gpu.properties.toJSON(), { ...profile, backend: "dry" });
    gpu.kernel(`enable subgroups; ${ADD}`);
    assertThrows(() => gpu.kernel(`enable f16; ${ADD}`), "unsupported", /shader-f16/);
    assertThrows(() => gpu.kernel(`requires imaginary; ${ADD}`), "unsupported", /imaginary/);
  });

  test("may hold fields that are new to us", { profile: { ...profile, maxNovelty: 3, remark: "mine" } }, (gpu) => {
    assert.equal(gpu.properties.maxNovelty, 3);
  });

  it("is told from a later version, which asks for an update", () =>
    assertRejects(createRuntime({ backend: "dry", profile: { formatVersion: 2 } }), "unsupported", /update/));
});

describe("a tuning document of version 1", () => {
  const initialTuning = fixture("tuning-v1.json");
  const document = JSON.parse(initialTuning);
  const ours = document.entries.filter(({ device }) => device.startsWith("dry/"));
  const entriesOf = (text) =>
    withRuntime({ backend: "dry", initialTuning: text }, (gpu) => JSON.parse(gpu.exportTuning()).entries);

  test("opens whole, and its winner is used", { initialTuning }, async (gpu) => {
    assert.deepEqual(JSON.parse(gpu.exportTuning()), { ...document, entries: ours });
    const tunable = spinner(gpu, { configs: [SLOW, FAST, { gain: 3 }, { spins: -1 }] });
    assert.strictEqual(tunable.run(spinnerArgs(gpu)), FAST);
    const { source, results } = await tunable.tune(spinnerArgs(gpu));
    const stored = ours[0].results.map((result) => ({ ...result, config: JSON.parse(result.config) }));
    assert.deepEqual([source, results], ["cache", stored]);
  });

  it("opens with a byte-order mark and CRLF", async () => {
    assert.deepEqual(await entriesOf(`\ufeff${initialTuning.replaceAll("\n", "\r\n")}`), ours);
  });

  it("keeps its sound entries beside damaged ones", async () => {
    const damaged = Object.keys(ours[0]).flatMap((field) =>
      [null, 7, [7]].map((it) => ({ ...ours[0], name: "other", [field]: it })),
    );
    assert.deepEqual(await entriesOf(JSON.stringify({ ...document, entries: [null, 7, ...damaged, ...ours] })), ours);
  });

  it("is ignored when it is cut off, of a later version, or something else", async () => {
    const later = JSON.stringify({ ...document, version: 2 });
    for (const text of ["", initialTuning.slice(0, 200), later, "[]", "null", "[".repeat(1e4) + "]".repeat(1e4)]) {
      assert.isEmpty(await entriesOf(text));
    }
  });
});
