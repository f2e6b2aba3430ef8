// Each call that one program makes on a real device fails in turn. Reads give the right data or that failure, nothing
// hangs or leaks, the app's handlers see no error, and the runtime goes on.
import { assert } from "chai";
import { SluiceError } from "sluice-gpu";
import { withFault, withPatch } from "../support/faults.js";
import { MIX, shift, shifted } from "../support/kernels.js";
import { WEBGPU, onRuntime, range } from "../support/runtimes.js";
import { MIB, assertNothingAllocated, someBytes, streamOf } from "../support/sources.js";
import { assertWords } from "../support/textures.js";

/** Its rows need padding. */
const IMAGE = { size: [5, 3], format: "r32uint" };
const TEXELS = 15;
const OFFSETS = Uint32Array.from(range(TEXELS, (index) => 1000 * index));
/** More than one piece of a load. */
const LOADED = new Uint32Array(someBytes(2 * MIB + 400).buffer);
/** A new device takes long, so it is lost at only some of the calls. */
const CALLS_BETWEEN_LOSSES = 9;

function appObjectsOn(device) {
  const { TEXTURE_BINDING, COPY_SRC, COPY_DST } = GPUTextureUsage;
  const texture = device.createTexture({ ...IMAGE, usage: TEXTURE_BINDING | COPY_SRC | COPY_DST });
  const buffer = device.createBuffer({ size: 4 * TEXELS, usage: GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_DST });
  device.queue.writeBuffer(buffer, 0, OFFSETS);
  return { texture, buffer };
}

/** A graph that goes from a texture of the runtime's to one of the app's. Its `round` checks one launch. */
function newPipeline(gpu, objects) {
  const [source, offsets, screen] = [gpu.texture(IMAGE), gpu.wrap(objects.buffer, "u32"), gpu.wrap(objects.texture)];
  const preview = gpu.texture(IMAGE);
  const graph = gpu.capture(() => {
    // Nothing but this launch ties the preview to the graph's submit.
    shift(gpu, source, preview);
    const [moved, words, threads] = [gpu.texture(IMAGE), gpu.zeros("u32", TEXELS), gpu.from([TEXELS], "u32")];
    shift(gpu, source, moved, 1);
    words.copyFrom(moved);
    gpu.kernel(MIX).launch({ k: 2, src: offsets, dst: words }, { threads, maxThreads: 100 });
    screen.copyFrom(words);
    return words;
  });
  return {
    handles: [source, offsets, screen, preview, graph],
    /** Gives a promise for each read. The texels come from `buffer` if there is one. */
    round(texels, buffer) {
      if (buffer) source.copyFrom(buffer);
      else source.write(texels);
      // A launch does not clear an earlier failure, but a write does.
      preview.write(texels);
      graph.launch();
      // A read in the same submit would fail along with it, and hide whether the failure travels with the data.
      gpu.flush();
      const expected = shifted(texels, source.width, 1).map((word, index) => 31 * word + OFFSETS[index] + 2);
      return [
        assertWords(preview, shifted(texels, source.width, 0)),
        assertWords(graph.result, expected),
        assertWords(screen, expected),
      ];
    },
  };
}

/** Gives the errors that the app was told. Wrong data throws. */
async function play(gpu, pipeline) {
  const errors = [];
  async function attempt(work) {
    const [started] = await Promise.allSettled([(async () => work())()]);
    for (const { status, reason } of [started, ...(await Promise.allSettled(started.value ?? []))]) {
      if (status === "rejected" && !(reason instanceof SluiceError)) throw reason;
      if (status === "rejected") errors.push(reason);
    }
  }
  const loading = gpu.load(streamOf(new Uint8Array(LOADED.buffer)), "u32");
  loading.catch(() => {});
  for (const start of [0, 100]) await attempt(() => pipeline.round(LOADED.subarray(start, start + TEXELS)));
  await attempt(async () => {
    const loaded = await loading;
    pipeline.handles.push(loaded);
    const start = LOADED.length - 107;
    return pipeline.round(LOADED.subarray(start, start + TEXELS), loaded.view(start, TEXELS));
  });
  await attempt(() => [gpu.sync()]);
  return errors;
}

/** Asserts that each buffer and texture that is created during `body` is destroyed during it too. */
async function assertAllDestroyed(body) {
  const live = new Set();
  const create = (original, descriptor) => {
    const made = original(descriptor);
    const destroy = made.destroy.bind(made);
    made.destroy = () => (live.delete(made), destroy());
    live.add(made);
    return made;
  };
  const { prototype } = GPUDevice;
  await withPatch(prototype, "createBuffer", create, () => withPatch(prototype, "createTexture", create, body));
  assert.equal(live.size, 0, "buffers and textures that were not destroyed");
}

/** Plays once, with `fault` at the call in that `place`. Gives the errors and the call's arguments, if it came. */
async function survive(gpu, fault, place) {
  const { device } = gpu;
  const [objects, uncaptured] = [appObjectsOn(device), []];
  device.onuncapturederror = ({ error }) => uncaptured.push(error.message);
  let errors, args;
  await assertAllDestroyed(async () => {
    const pipeline = newPipeline(gpu, objects);
    args = await withFault(device, fault, place, async () => (errors = await play(gpu, pipeline)));
    // Whatever the failure has spoilt, this launch makes anew.
    if (!gpu.properties.isLost) await Promise.all([...pipeline.round(OFFSETS), gpu.sync()]);
    for (const handle of pipeline.handles) handle.dispose();
    assertNothingAllocated(gpu);
  });
  for (const object of Object.values(objects)) object.destroy();
  assert.deepEqual(uncaptured, []);
  if (args) return { errors, args };
  assert.deepEqual(errors, []);
}

/** Ends with a run that no fault reaches. Gives what `survive` gave for each of the others. */
async function injectInTurn(gpu, fault, codes, stride = 1) {
  const runs = [];
  for (let place = 0; ; place += stride) {
    const run = await survive(gpu, fault, place).catch((error) => {
      throw new Error(`at call ${place}: ${error.message}`, { cause: error });
    });
    if (!run) return runs;
    for (const { code, message } of run.errors) assert.include(codes, code, `at call ${place}: ${message}`);
    runs.push(run);
    if (gpu.properties.isLost) await gpu.recover();
  }
}

describe("a program with textures, wrapped objects, a graph and a load", () => {
  const test = onRuntime(it, WEBGPU);
  // A load maps buffers ahead and a graph keeps a page of values, and either may do without. So those calls may fail
  // with no harm. A void submit that uses the app's objects is blamed on those.
  const { MAP_READ, INDIRECT } = GPUBufferUsage;
  const isRingOrPage = ({ usage }) => !(usage & (MAP_READ | INDIRECT));
  const cases = [
    { fault: "createBuffer", codes: ["out-of-memory"], fewestCalls: 12, mayBeUnneeded: isRingOrPage },
    { fault: "createTexture", codes: ["out-of-memory"], fewestCalls: 2 },
    { fault: "writeTexture", codes: ["out-of-memory"], fewestCalls: 2 },
    { fault: "submit", codes: ["internal", "invalid-argument"], fewestCalls: 12 },
    { fault: "mapAsync", codes: ["internal"], fewestCalls: 11, mayBeUnneeded: (mode) => mode === GPUMapMode.WRITE },
  ];
  for (const { fault, codes, fewestCalls, mayBeUnneeded } of cases) {
    test(`survives the failure of each ${fault} in turn`, async (gpu) => {
      const runs = await injectInTurn(gpu, fault, codes);
      assert.isAtLeast(runs.length, fewestCalls);
      const isUntold = ({ errors, args }) => errors.length === 0 && !mayBeUnneeded?.(...args);
      assert.equal(runs.findIndex(isUntold), -1, "the place of a failure that went untold");
    });
  }

  test("survives the loss of its device at any point, and runs again after recover", async (gpu) => {
    const runs = await injectInTurn(gpu, "loss", ["device-lost"], CALLS_BETWEEN_LOSSES);
    assert.isAtLeast(runs.length, 4);
    for (const { errors } of runs) assert.isNotEmpty(errors);
  });
});
