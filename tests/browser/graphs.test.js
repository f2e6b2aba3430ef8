// What only a real device shows of graphs and of grids from a count.
import { assert } from "chai";
import { refusingMemory } from "../support/faults.js";
import { chain, coldAndWarm } from "../support/graphs.js";
import { assertContents, assertRejects, assertThrows } from "../support/index.js";
import { ADD, BROKEN, SUM, add, copyOf } from "../support/kernels.js";
import { WEBGPU, onRuntime, range } from "../support/runtimes.js";
import { BRIGHTEN, rowTexture } from "../support/textures.js";

const test = onRuntime(it, WEBGPU);

describe("failures and a graph", () => {
  test("an input's failure reaches the outputs that depend on it, and ends when the input is rewritten", async (gpu) => {
    // More inputs than one list of sources holds.
    const inputs = range(40, () => gpu.from([1]));
    const older = gpu.zeros("f32", 1);
    const graph = gpu.capture(() => {
      const sums = [copyOf(gpu, inputs[0])];
      for (const b of inputs.slice(1)) {
        sums.push(gpu.empty("f32", 1));
        gpu.kernel(SUM, { entryPoint: "sum" }).launch({ a: sums.at(-2), b, out: sums.at(-1) }, { threads: 1 });
      }
      older.copyFrom(sums[39]);
      const refilled = copyOf(gpu, sums[39]);
      refilled.fill(5);
      return { before: sums[19], after: sums[39], refilled };
    });
    await coldAndWarm(gpu, () => graph.launch());
    const { before, after, refilled } = graph.result;

    inputs[20].copyFrom(copyOf(gpu, inputs[0], BROKEN));
    graph.launch();
    await Promise.all([after, older].map((spoiled) => assertRejects(spoiled.read(), "compile")));
    await Promise.all([assertContents(before, [20]), assertContents(refilled, [5])]);

    inputs[20].write([2]);
    graph.launch();
    await Promise.all([after, older].map((healed) => assertContents(healed, [41])));
  });

  test("a kernel that does not compile spoils only its own outputs, and later launches throw", async (gpu) => {
    const x = gpu.from([1]);
    const graph = gpu.capture(() => ({ spoiled: chain(gpu, copyOf(gpu, x, BROKEN), 2), sound: chain(gpu, x, 2) }));
    graph.launch();
    await assertRejects(graph.result.spoiled.read(), "compile", /"broken"/);
    await assertContents(graph.result.sound, [3]);
    const { launches } = gpu.stats();
    assertThrows(() => graph.launch(), "compile", /"broken"/);
    assert.equal(gpu.stats().launches, launches);
  });

  const REFUSED = {
    "a temporary": ({ size }) => size === 4096,
    "the result": ({ size }) => size === 512,
    "its plain values": ({ usage }) => !(usage & GPUBufferUsage.INDIRECT),
  };
  for (const [what, matches] of Object.entries(REFUSED)) {
    test(`memory for ${what} that the device refuses fails one launch, and the next gets new memory`, async (gpu) => {
      const x = gpu.from(range(1024));
      const graph = gpu.capture(() => copyOf(gpu, chain(gpu, x, 2).view(0, 128)));
      await gpu.rehearse(() => graph.launch());
      refusingMemory(gpu.device, matches, () => graph.launch());
      await assertRejects(graph.result.read(), "out-of-memory");
      await gpu.sync().catch((error) => assert.equal(error.code, "out-of-memory"));
      graph.launch();
      await assertContents(
        graph.result,
        range(128, (index) => index + 2),
      );
      graph.dispose();
      x.dispose();
      gpu.trim();
      assert.equal(gpu.stats().bytesReserved, 0);
    });
  }
});

describe("a graph and the app's own objects", () => {
  test("its result may be exposed before the first launch, and stays in that buffer", async (gpu) => {
    const x = gpu.from([1]);
    const graph = gpu.capture(() => chain(gpu, x, 4));
    const { buffer } = graph.result.expose();
    await coldAndWarm(gpu, () => graph.launch());
    await assertContents(gpu.wrap(buffer, "f32").view(0, 1), [5]);
    assert.strictEqual(graph.result.expose().buffer, buffer);
  });

  test("a GPUBuffer that the body wraps, or copies from, is read anew at each launch", async (gpu) => {
    const { STORAGE, COPY_SRC, COPY_DST } = GPUBufferUsage;
    const buffer = gpu.device.createBuffer({ size: 4, usage: STORAGE | COPY_SRC | COPY_DST });
    const graph = gpu.capture(() => {
      add(gpu, gpu.wrap(buffer, "f32"), 1);
      const copy = gpu.empty("f32", 1);
      copy.copyFrom(buffer);
      return copy;
    });
    await coldAndWarm(gpu, async (round) => {
      gpu.device.queue.writeBuffer(buffer, 0, Float32Array.of(10 * round));
      graph.launch();
      await assertContents(graph.result, [10 * round + 1]);
    });
  });

  test("work on a wrapped texture is submitted by the next microtask", async (gpu) => {
    const usage = GPUTextureUsage.STORAGE_BINDING | GPUTextureUsage.COPY_SRC;
    const sink = gpu.wrap(rowTexture(gpu.device, "r32float", new Float32Array(2), usage));
    const source = gpu.texture({ size: [2], format: "r32float" });
    const graph = gpu.capture(() => gpu.kernel(BRIGHTEN).launch({ source, sink }, { threads: 2 }));
    await coldAndWarm(gpu, async (round) => {
      source.write(Float32Array.of(round, 5));
      graph.launch();
      await Promise.resolve();
      assert.equal(gpu.stats().pendingLaunches, 0);
      assert.deepEqual([...new Float32Array((await sink.read()).buffer)], [2 * round, 10]);
    });
  });

  test("the body may neither expose nor take a raw texture", (gpu) => {
    const [source, sink] = range(2, () => rowTexture(gpu.device, "r32float", new Float32Array(1)));
    const brighten = () => gpu.kernel(BRIGHTEN).launch({ source, sink }, { threads: 1 });
    assertThrows(() => gpu.capture(brighten), "invalid-argument", /"source".*`wrap`/);
    assertThrows(() => gpu.capture(() => gpu.zeros("f32", 1).expose()), "invalid-argument", /cannot expose/);
    assert.include(gpu.stats(), { handles: 0, submits: 0 });
  });
});

describe("tuning", () => {
  const statuses = ({ results }) => results.map(({ status }) => status);

  test("verifies graphs on an input that only they keep alive", async (gpu) => {
    const [weights, out] = [gpu.from([1, 2]), gpu.zeros("f32", 2)];
    const bodies = [
      () => out.copyFrom(chain(gpu, weights, 2)),
      () => out.write([3, 4]),
      () => out.copyFrom(chain(gpu, weights, 1)),
    ];
    const graphs = bodies.map((body) => gpu.capture(body));
    weights.dispose();
    const step = gpu.tunable({ name: "step", configs: [0, 1, 2], run: (place) => graphs[place].launch() });
    assert.deepEqual(statuses(await step.tune({})), ["ok", "ok", "wrong-result"]);
    await assertContents(out, [0, 0]);
  });

  /** Its second configuration is wrong, but only past the first workgroup. */
  function addOne(gpu) {
    const texts = [ADD, ADD.replace("+= k", "+= k + f32(id.x / 64)"), ADD.replace("+= k", "-= -k")];
    const run = (place, { x, threads }) =>
      gpu.kernel(texts[place]).launch({ k: 1, x }, { threads, maxThreads: x.length });
    return gpu.tunable({ name: "add one", configs: [0, 1, 2], run });
  }

  test("launches most of the maximum where the app's count is 0, and leaves that count alone", async (gpu) => {
    const [x, threads] = [gpu.from(range(500)), gpu.from([7, 0], "u32").view(1)];
    assert.deepEqual(statuses(await addOne(gpu).tune({ x, threads })), ["ok", "wrong-result", "ok"]);
    await assertContents(threads, [0]);
  });

  test("does so too where a rehearsal has skipped the kernel that gives the count", async (gpu) => {
    const [x, threads, tunable] = [gpu.from(range(500)), gpu.from([1], "u32"), addOne(gpu)];
    const body = () => (gpu.elementwise("n += 1u;", { n: threads }), tunable.run({ x, threads }));
    const { tuned } = await gpu.rehearse(body, { tune: true });
    assert.deepEqual(statuses(tuned[0]), ["ok", "wrong-result", "ok"]);
  });

  for (const [name, gridOf] of Object.entries({
    count: (counts) => ({ threads: counts, maxThreads: 500 }),
    "indirect grid": (counts) => ({ indirectWorkgroups: counts }),
  })) {
    test(`vouches for no kernel whose computed ${name} is empty, until the data gives it work`, async (gpu) => {
      const texts = [ADD, ADD.replace("+= k", "+= 2 * k"), ADD.replace("+= k", "-= -k")];
      function run(place, { x, wanted }) {
        using counts = gpu.from([0, 1, 1], "u32");
        counts.copyFrom(wanted);
        gpu.kernel(texts[place]).launch({ k: 1, x }, gridOf(counts));
      }
      const tunable = gpu.tunable({ name: "add one", configs: [0, 1, 2], run });
      const args = { x: gpu.from(range(500)), wanted: gpu.zeros("u32", 1) };
      const report = await tunable.tune(args);
      assert.deepEqual(statuses(report), ["ok", "skipped", "skipped"]);
      assert.match(report.results[1].reason, /kernel "add" is empty/);
      args.wanted.write([2]);
      assert.deepEqual(statuses(await tunable.tune(args)), ["ok", "wrong-result", "ok"]);
    });
  }

  test("keeps any other count of the app's", async (gpu) => {
    const [x, threads] = [gpu.from(range(500)), gpu.from([64], "u32")];
    assert.deepEqual(statuses(await addOne(gpu).tune({ x, threads })), ["ok", "ok", "ok"]);
  });
});
