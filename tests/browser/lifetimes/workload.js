import { assert } from "chai";
import { createRuntime } from "sluice-gpu";
import { assertRejects } from "../../support/index.js";
import { shift } from "../../support/kernels.js";
import { assertWords } from "../../support/textures.js";

export const ADD = `
  @group(0) @binding(0) var<uniform> amount: u32;
  @group(0) @binding(1) var<storage, read_write> x: array<u32>;
  @compute @workgroup_size(64) fn add(@builtin(global_invocation_id) id: vec3u) {
    if (id.x < arrayLength(&x)) { x[id.x] += amount; }
  }`;
const BROKEN = ADD.replace("+= amount", "+= f32(amount)");

/** @returns {Promise<GPUDevice>} */
export async function requestDevice() {
  const adapter = await navigator.gpu.requestAdapter();
  return adapter.requestDevice({
    requiredFeatures: [...adapter.features].filter((name) => name === "timestamp-query"),
  });
}

/**
 * Adds `amount` twenty times, and lets other runtimes in between.
 * @param {import("sluice-gpu").Runtime} gpu @param {number} amount
 */
export async function accumulate(gpu, amount) {
  const x = gpu.from([0, 1, 2], "u32");
  for (let step = 1; step <= 20; step++) {
    gpu.kernel(ADD).launch({ amount, x }, { threads: 3 });
    if (step % 5 > 0) await null;
    else
      assert.deepEqual(
        [...(await x.read())],
        [0, 1, 2].map((start) => start + step * amount),
      );
  }
  x.dispose();
  await gpu.sync();
}

/**
 * Loads a row of texels, and has a graph shift it twice, into a texture of the app's where there is a device.
 * It disposes nothing, and gives the graph, the handles and that texture.
 * @param {import("sluice-gpu").Runtime} gpu @param {number} amount
 */
export async function drawThroughGraph(gpu, amount) {
  const row = { size: [3], format: "r32uint" };
  const usage = GPUTextureUsage.STORAGE_BINDING | GPUTextureUsage.COPY_SRC;
  const appTexture = gpu.device?.createTexture({ ...row, usage });
  const screen = appTexture ? gpu.wrap(appTexture) : gpu.texture(row);
  const loaded = await gpu.load(Uint32Array.of(0, 1, 2), "u32", { signal: new AbortController().signal });
  const graph = gpu.capture(() => {
    const [first, second] = [gpu.texture(row), gpu.texture(row)];
    first.copyFrom(loaded);
    shift(gpu, first, second, amount);
    shift(gpu, second, screen, amount);
  });
  graph.launch();
  await assertWords(
    screen,
    [2, 0, 1].map((start) => start + 2 * amount),
  );
  return { graph, handles: [screen, loaded], appTexture };
}

/** @param {import("sluice-gpu").Runtime} gpu @param {number} amount */
async function work(gpu, amount) {
  const [{ graph, handles, appTexture }] = await Promise.all([drawThroughGraph(gpu, amount), accumulate(gpu, amount)]);
  for (const handle of [graph, ...handles]) handle.dispose();
  appTexture.destroy();
}

/** @param {import("sluice-gpu").Runtime} gpu */
async function failAndDispose(gpu) {
  for (let attempt = 0; attempt < 3; attempt++) {
    const x = gpu.zeros("u32", 3);
    gpu.kernel(`${BROKEN} // ${attempt}`).launch({ amount: 1, x }, { threads: 3 });
    await assertRejects(x.read(), "compile");
  }
  gpu.dispose();
}

/**
 * Five runtimes at once: two with devices of their own, and three on one device, of which one only fails.
 * @param {number} seed makes the numbers differ from those of other threads
 */
export async function runSideBySide(seed) {
  const device = await requestDevice();
  const uncaptured = [];
  device.onuncapturederror = ({ error }) => uncaptured.push(error.message);
  const [failing, ...sound] = await Promise.all([{ device }, { device }, { device }, {}, {}].map(createRuntime));
  await Promise.all([failAndDispose(failing), ...sound.map((gpu, place) => work(gpu, 100 * seed + place))]);
  for (const gpu of sound) {
    assert.include(gpu.stats(), { launches: 22, handles: 0, pipelinesCompiled: 2 });
    gpu.dispose();
  }
  device.destroy();
  assert.deepEqual(uncaptured, []);
}
