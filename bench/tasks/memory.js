// The pool and the lock under load. Each task runs on either backend.
import { wasmMemoryBytes } from "sluice-gpu/testing";
import { checkEach } from "../work/check.js";
import { addWgsl } from "../work/kernels.js";
import { randomArray } from "../work/random.js";
import { newRuntime, withRuntime } from "./runtime.js";
import { median, medianTimes, timed } from "./timing.js";

/** Beside a bare JS object that the garbage collector watches, as it must watch a handle. */
export async function* unusedAllocations({ backend, count }) {
  const gpu = await newRuntime({ backend });
  const registry = new FinalizationRegistry(() => {});
  const before = gpu.stats().buffersCreated;
  const [ms, objectMs] = yield* medianTimes(
    3,
    () => {
      for (let i = 0; i < count; i++) gpu.empty("f32", 1024).dispose();
    },
    () => {
      for (let i = 0; i < count; i++) {
        const object = { id: i };
        registry.register(object, i, object);
        registry.unregister(object);
      }
    },
  );
  const buffersCreated = gpu.stats().buffersCreated - before;
  gpu.dispose();
  return { ms: ms / count, objectMs: objectMs / count, buffersCreated };
}

/** Upload, copy and dispose, with no launch and no wait. `reserved` is taken after each tenth of the rounds. */
export const uploadLoop = ({ backend, flush, bytes, rounds, passes = 1 }) =>
  withRuntime({ backend, flush }, async (gpu) => {
    const data = randomArray(bytes / 4, 1, (unit) => unit);
    const target = gpu.empty("f32", data.length);
    const reserved = [];
    const pass = () => {
      for (let round = 1; round <= rounds; round++) {
        data[0] = round;
        const source = gpu.from(data);
        target.copyFrom(source);
        source.dispose();
        if (round % (rounds / 10) === 0) reserved.push(gpu.stats().bytesReserved);
      }
      return gpu.sync();
    };
    const times = [];
    while (times.length < passes) times.push(await timed(pass));
    const { peakBytesReserved, submits, buffersCreated } = gpu.stats();
    checkEach(await target.read(), (i) => data[i]);
    return { ms: median(times) / rounds, reserved, peakBytesReserved, submits: submits / passes, buffersCreated };
  });

/** The largest share of padding, over sizes 3% apart and sizes just past each power of two. */
export const worstPadding = ({ backend, largestBytes }) =>
  withRuntime({ backend }, async (gpu) => {
    const lengths = [];
    for (let length = 1025; 4 * length <= largestBytes; length = Math.ceil(length * 1.03)) lengths.push(length);
    for (let length = 2048; 4 * length < largestBytes; length *= 2) lengths.push(length + 1);

    const word = gpu.from([1]);
    // Whatever a first copy reserves once is not padding.
    gpu.scope(() => gpu.empty("f32", 1).copyFrom(word));
    let worst = 0;
    for (const length of lengths) {
      gpu.trim();
      const before = gpu.stats().bytesReserved;
      const buffer = gpu.empty("f32", length);
      buffer.copyFrom(word);
      const taken = gpu.stats().bytesReserved - before;
      if (taken < 4 * length) throw new Error(`a buffer of ${4 * length} bytes reserved only ${taken}`);
      worst = Math.max(worst, taken / (4 * length) - 1);
      buffer.dispose();
    }
    await gpu.sync();
    return { worst };
  });

/** One live buffer, copied into one 2% larger again and again. */
export const growingBuffer = ({ backend, finalBytes }) =>
  withRuntime({ backend }, async (gpu) => {
    const data = randomArray(1024, 1, (unit) => unit);
    let buffer = gpu.from(data);
    while (buffer.byteLength < finalBytes) {
      const larger = gpu.empty("f32", Math.min(finalBytes / 4, Math.ceil(buffer.length * 1.02)));
      larger.copyFrom(buffer);
      buffer.dispose();
      buffer = larger;
    }
    const { peakBytesReserved } = gpu.stats();
    checkEach(await buffer.view(0, data.length).read(), (i) => data[i]);
    return { peakBytesReserved };
  });

/** The caller's ms to replace the oldest of `live` handles and launch one kernel. */
export const amongLiveHandles = ({ backend, live, operations }) =>
  withRuntime({ backend }, async (gpu) => {
    const kernel = gpu.kernel(addWgsl());
    const args = { x: gpu.from([1]), b: gpu.from([2]), y: gpu.empty("f32", 1) };
    const handles = Array.from({ length: live }, () => gpu.empty("f32", 1024));
    await kernel.compile();
    const times = [];
    for (let next = 0; times.length < 5; await gpu.sync()) {
      const start = performance.now();
      for (let i = 0; i < operations; i++, next = (next + 1) % live) {
        handles[next].dispose();
        handles[next] = gpu.empty("f32", 1024);
        kernel.launch(args, { threads: 1 });
      }
      times.push(performance.now() - start);
    }
    return { ms: median(times) / operations };
  });

/** Keeps every output of a chain of launches alive. Only Node can see the size of the whole process. */
export const dryPlan = ({ totalBytes }) =>
  withRuntime({ backend: "dry" }, async (gpu) => {
    const length = 2 ** 25;
    const hostBytes = () => globalThis.process?.memoryUsage.rss() ?? wasmMemoryBytes();
    const before = hostBytes();
    const kernel = gpu.kernel(addWgsl());
    const buffers = [gpu.zeros("f32", length)];
    while (buffers.length * 4 * length < totalBytes) {
      const y = gpu.empty("f32", length);
      kernel.launch({ x: buffers.at(-1), b: buffers[0], y }, { threads: length });
      buffers.push(y);
    }
    await gpu.sync();
    const what = globalThis.process ? "the process" : "wasm memory";
    return { planned: gpu.stats().peakBytesReserved, growth: hostBytes() - before, what };
  });
