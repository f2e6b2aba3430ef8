import { assert } from "chai";
import { createRuntime } from "sluice-gpu";
import { assertClose, checkFft, checkOverlap, eachKind, fftOnHost, inputFor } from "../support/fft.js";
import { assertContents } from "../support/index.js";
import { footprint } from "../support/primitives.js";
import { assertTunes, createModestRuntime, withEachConfig } from "./each-config.js";

describe("fft", () => {
  let gpu;
  before(async () => (gpu = await createModestRuntime()));
  after(() => gpu.dispose());

  it("has NumPy's signs and scaling", async () => {
    const spectrum = gpu.fft(gpu.from([1, 2, 3, 4]), { shape: 4, real: true });
    assertClose(await spectrum.read(), [10, 0, -2, 2, -2, 0], "rfft");
    await assertContents(gpu.fft(spectrum, { shape: 4, real: true, inverse: true }), [1, 2, 3, 4]);
  });

  // A software GPU takes about a second to compile each kernel, so these few stand for the many in tests/cpu.
  for (const options of [
    { shape: 1000 },
    { shape: 1024 },
    { shape: 4096, inverse: true },
    { shape: 101, inverse: true },
    { shape: [3, 4, 7], real: true, inverse: true },
  ]) {
    it(`is right for ${JSON.stringify(options)}`, () => checkFft(gpu, { ...options, blocks: 3 }));
  }

  it("is right in every configuration", () => withEachConfig(gpu, "fft", () => checkFft(gpu, { shape: 64 })));

  it("is right with all of the device's workgroup memory, and at large sizes on hardware", async function () {
    this.timeout(300_000);
    using whole = await createRuntime({ persistTuning: false });
    const large = [
      { shape: 1024, blocks: 8192 },
      { shape: [2048, 2048] },
      { shape: 2 ** 22 },
      { shape: 1_000_003, inverse: true },
      ...[[50, 60, 64], 143, [19, 1009]].flatMap((shape) => eachKind({ shape })),
    ];
    for (const options of [{ shape: 2048 }, ...(whole.properties.isSoftware ? [] : large)]) {
      await checkFft(whole, options);
    }
  });

  it("takes views at any offset with no copy", async () => {
    for (const start of [1, 127]) await checkFft(gpu, { shape: 16, blocks: 150, start });
    await checkFft(gpu, { shape: 16, blocks: 150, start: 3, inPlace: true });
  });

  it("writes to a view of its input: disjoint, shifted either way, or the same", async () => {
    for (const [from, to] of [
      [0, 4801],
      [1, 70],
      [70, 1],
      [3, 3],
    ]) {
      await checkOverlap(gpu, from, to, { shape: 16, blocks: 150 });
    }
    await checkOverlap(gpu, 0, 0, { shape: 4, blocks: 1000, real: true });
  });

  it("compiles nothing for a new number of blocks, and leaves no scratch behind", async () => {
    await checkFft(gpu, { shape: 101 });
    const before = footprint(gpu);
    for (const blocks of [0, 2, 50]) await checkFft(gpu, { shape: 101, blocks });
    assert.deepEqual(footprint(gpu), before);
  });

  it("runs in a graph, on each new input", async () => {
    const options = { shape: 101 };
    const first = inputFor(options);
    using x = gpu.zeros("f32", first.length);
    using graph = gpu.capture(() => gpu.fft(x, options));
    for (const data of [first, first.toReversed()]) {
      x.write(data);
      graph.launch();
      assertClose(await graph.result.read(), fftOnHost(data, options), "a graph's result");
    }
  });

  it("runs a grid past the device's limit", async () => {
    using small = await createRuntime({ persistTuning: false, profile: { maxComputeWorkgroupsPerDimension: 2 } });
    await checkFft(small, { shape: 16, blocks: 700 });
  });

  it("can be tuned", () => assertTunes(gpu, () => gpu.fft(gpu.from(inputFor({ shape: 64 }, 9)), { shape: 64 })));
});
