// Uploads on a real device, where the browser may refuse a piece and the device may be slow or lost.
import { assert } from "chai";
import { holdingBack, withPatch } from "../support/faults.js";
import { assertContents, assertRejects, assertThrows } from "../support/index.js";
import { WEBGPU, onRuntime, until } from "../support/runtimes.js";
import { MIB, assertBytes, assertNothingAllocated, someBytes, stallingStream } from "../support/sources.js";

const test = onRuntime(it, WEBGPU);
const DATA = someBytes(9 * MIB);

describe("a large write on a device", () => {
  const refusingPiece = (gpu, refused, body) => {
    let piece = 0;
    const write = (original, ...args) => {
      if (piece++ === refused) throw new RangeError("no shared memory");
      original(...args);
    };
    return withPatch(gpu.device.queue, "writeBuffer", write, body);
  };

  test("throws, and changes nothing, if the browser refuses its first piece", async (gpu) => {
    const x = gpu.from(DATA);
    await refusingPiece(gpu, 0, () => assertThrows(() => x.write(new Uint8Array(DATA.length)), "out-of-memory"));
    await assertBytes(x, DATA);
  });

  test("fails the buffer's reads if the browser refuses a later piece", async (gpu) => {
    const x = gpu.from(DATA);
    await refusingPiece(gpu, 1, () => x.write(new Uint8Array(DATA.length)));
    await assertRejects(x.read(), "out-of-memory", /no shared memory/);
    x.write(DATA);
    await assertBytes(x, DATA);
  });
});

describe("load on a device", () => {
  test("takes a fetched response", async (gpu) => {
    const url = URL.createObjectURL(new Blob([DATA]));
    await assertBytes(await gpu.load(await fetch(url), "u32"), DATA);
    URL.revokeObjectURL(url);
  });

  test("takes a byte stream, and arrays in shared or resizable memory", async (gpu) => {
    const bytes = DATA.subarray(0, 3 * MIB);
    const start = (controller) => (controller.enqueue(bytes.slice()), controller.close());
    const resizable = new Uint8Array(new ArrayBuffer(bytes.length, { maxByteLength: DATA.length }));
    const shared = new Uint8Array(new WebAssembly.Memory({ initial: 48, maximum: 48, shared: true }).buffer);
    for (const array of [resizable, shared]) array.set(bytes);
    for (const source of [new ReadableStream({ type: "bytes", start }), resizable, shared]) {
      await assertBytes(await gpu.load(source, "u8"), bytes);
    }
  });

  test("takes larger pieces for long data", async (gpu) => {
    const bytes = someBytes(65 * MIB + 1);
    await assertBytes(await gpu.load(bytes, "u8"), bytes);
    assert.equal(gpu.stats().flushes.uploadedBytes, Math.ceil(bytes.length / (8 * MIB)));
  });

  for (const [name, usage] of [
    ["its buffer", GPUBufferUsage.INDIRECT],
    ["a mapped buffer", GPUBufferUsage.MAP_WRITE],
  ]) {
    test(`rejects if the device refuses ${name}, and spoils no other work`, async (gpu) => {
      const other = gpu.from([1]);
      const refuse = (create, wanted) => create(wanted.usage & usage ? { ...wanted, usage: 0 } : wanted);
      await withPatch(gpu.device, "createBuffer", refuse, () =>
        assertRejects(gpu.load(DATA, "u8", { onProgress: () => other.fill(2) }), "out-of-memory"),
      );
      await assertContents(other, [2]);
      other.dispose();
      assertNothingAllocated(gpu);
    });
  }

  test("can be aborted while it waits for the GPU", async (gpu) => {
    await holdingBack(GPUBuffer.prototype, "mapAsync", async () => {
      const controller = new AbortController();
      const load = gpu.load(DATA, "u8", { signal: controller.signal });
      await until(() => gpu.stats().buffersCreated > 1);
      controller.abort();
      await assertRejects(load, "not-executed");
    });
    assertNothingAllocated(gpu);
  });

  test("rejects, and cancels the source, when the device is lost", async (gpu) => {
    const { stream, stalled } = stallingStream(DATA);
    void stalled.then(() => gpu.device.destroy());
    await assertRejects(gpu.load(stream, "u8"), "device-lost");
    assert.isTrue(stream.wasCancelled);
    await gpu.recover();
    assertNothingAllocated(gpu);
    await assertBytes(await gpu.load(DATA, "u8"), DATA);
  });
});
