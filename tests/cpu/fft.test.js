import { assert } from "chai";
import { it } from "node:test";
import { createRuntime } from "sluice-gpu";
import { cpu } from "sluice-gpu/cpu";
import {
  assertClose,
  byDefinition,
  checkFft,
  checkOverlap,
  eachKind,
  fftOnHost,
  inputFor,
  lineTransform,
} from "../support/fft.js";
import { range, withRuntime } from "../support/runtimes.js";
import { onDevice, sweep } from "./support/devices.js";

const KINDS = eachKind({});

// The lengths have each radix, one and several stages and passes, and prime factors that have no butterfly.
const LENGTHS = [1, 2, 7, 16, 17, 60, 143, 512, 1000, 1009, 1024, 2048, 6000];
const SHAPES = [...LENGTHS, [1, 1, 1], [5, 1], [6, 4], [320, 10], [19, 6], [3, 17, 4], [8, 1, 5]];

await sweep("fft", ({ tile }) => {
  const cases = [
    ...SHAPES.map((shape, at) => ({ shape, blocks: 3, ...KINDS[(at + (at >> 2)) % 4] })),
    { shape: 32, blocks: tile / 32 + 1, inPlace: true },
    { shape: 4, blocks: 5, inPlace: true, start: 1 },
    { shape: [12, 23], inPlace: true, start: 62 },
    { shape: 4096, inPlace: true },
    ...KINDS.map((kind, start) => ({ shape: [3, 10], blocks: 2, start, ...kind })),
  ];
  return cases.map((options) => (gpu) => checkFft(gpu, options));
});

it("the reference agrees with NumPy, and its fast ways with the definition", () => {
  assertClose(fftOnHost([1, 0, 2, 0, 3, 0, 4, 0], { shape: 4 }), [10, 0, -2, 2, -2, 0, -2, -2], "fft");
  const spectrum = [21, 0, -3, Math.sqrt(3), -9, 0, 0, 0];
  assertClose(fftOnHost([1, 2, 3, 4, 5, 6], { shape: [2, 3], real: true }), spectrum, "rfftn");
  assertClose(fftOnHost(spectrum, { shape: [2, 3], real: true, inverse: true }), [1, 2, 3, 4, 5, 6], "irfftn");
  for (const shape of [256, 1201]) {
    const line = Float64Array.from(inputFor({ shape }));
    assert.isBelow(assertClose(lineTransform(shape, -1)(line), byDefinition(shape, -1)(line), `${shape}`), 1e-13);
  }
});

it("fft is right for every length up to 40, in all four kinds", () =>
  onDevice({ limits: "compatibility" }, undefined, async (gpu) => {
    for (const shape of range(40, (at) => at + 1)) {
      for (const options of eachKind({ shape, blocks: 2 })) await checkFft(gpu, options);
    }
  }));

it("fft is right in three passes, and for a prime whose squares overflow a u32", () =>
  onDevice({ limits: "compatibility" }, undefined, async (gpu) => {
    await checkFft(gpu, { shape: 2 ** 17 });
    assert.equal(gpu.stats().launches, 3);
    await checkFft(gpu, { shape: 70_001, inverse: true });
  }));

it("fft uses more workgroup memory where there is more", () =>
  withRuntime({ backend: cpu(), profile: { maxComputeWorkgroupStorageSize: 49_152 } }, async (gpu) => {
    await checkFft(gpu, { shape: 4096, blocks: 2 });
    assert.equal(gpu.stats().launches, 1);
    await checkFft(gpu, { shape: [512, 16] });
    assert.equal(gpu.stats().launches, 3);
    await checkFft(gpu, { shape: 2 ** 16, real: true });
  }));

it("fft turns an impulse into roots of unity that are each accurate", () =>
  onDevice({ limits: "default" }, undefined, async (gpu) => {
    for (const shape of [1000, 8192]) {
      const impulse = new Float32Array(2 * shape).fill(1, 2 * shape - 2, 2 * shape - 1);
      const roots = await gpu.fft(gpu.from(impulse), { shape }).read();
      roots.forEach((part, at) => {
        const angle = (2 * Math.PI * (at >> 1)) / shape;
        assert.closeTo(part, at % 2 ? Math.sin(angle) : Math.cos(angle), 1e-6);
      });
    }
  }));

it("fft ignores the imaginary parts that NumPy does, even NaNs", () =>
  onDevice({ limits: "default" }, undefined, async (gpu) => {
    for (const shape of [1, 2, 8, 9, 34]) {
      const options = { shape, real: true, inverse: true };
      const spectrum = inputFor(options);
      const expected = fftOnHost(spectrum, options);
      spectrum[1] = NaN;
      if (shape % 2 === 0) spectrum[shape + 1] = NaN;
      assertClose(await gpu.fft(gpu.from(spectrum), options).read(), expected, `${shape}`);
    }
  }));

it("fft writes to any view of its input", () =>
  onDevice({ limits: "default" }, undefined, async (gpu) => {
    for (const [from, to] of [
      [0, 0],
      [3, 3],
      [1, 70],
      [70, 1],
      [0, 4801],
    ]) {
      for (const options of eachKind({ shape: 24, blocks: 100 })) await checkOverlap(gpu, from, to, options);
      for (const options of eachKind({ shape: [3, 17], blocks: 2 })) await checkOverlap(gpu, from, to, options);
    }
  }));

it("fft takes its blocks in turns where their scratch would not fit one binding", () =>
  withRuntime({ backend: cpu(), profile: { maxStorageBufferBindingSize: 4096 } }, async (gpu) => {
    await checkFft(gpu, { shape: 17, blocks: 30, inPlace: true });
    for (const options of eachKind({ shape: 19, blocks: 25 })) await checkFft(gpu, options);
    await checkFft(gpu, { shape: [17, 3], blocks: 9, start: 1 });
  }));

it("fft verifies in every configuration, also in place", async () => {
  const gpu = await createRuntime({ backend: cpu() });
  const x = gpu.from(inputFor({ shape: [16, 20] }));
  const { tuned } = await gpu.rehearse(() => gpu.fft(x, { shape: [16, 20], out: x }), { tune: true });
  assert.deepEqual(
    tuned[0].results.map(({ status }) => status),
    ["ok", "ok", "ok", "ok"],
  );
  gpu.dispose();
});
