// Large writes, and `load`.
import { assert } from "chai";
import { assertContents, assertRejects, seededRandom } from "../index.js";
import { add, copyOf } from "../kernels.js";
import { onRuntime, range } from "../runtimes.js";
import { MIB, assertBytes, assertNothingAllocated, responseOf } from "../sources.js";
import { someBytes, stallingStream, streamOf } from "../sources.js";

/** More than one ring of mapped buffers, and than two pieces of a write. It ends inside a word. */
const LARGE = someBytes(11 * MIB + 3);
const MEDIUM = LARGE.subarray(0, 5 * MIB);

export function uploadsSuite({ describe, it }, defaults) {
  const test = onRuntime(it, defaults);

  describe("a large write", () => {
    test("takes the data as at the call, at any offset and length", async (gpu) => {
      const data = LARGE.slice();
      const [whole, framed] = [gpu.fromBytes(data, "u8"), gpu.zeros("u8", data.length + 8)];
      framed.write(data, 8);
      data.fill(0);
      await assertBytes(whole, LARGE);
      await assertBytes(framed.view(8), LARGE);
      await assertContents(framed.view(0, 8), new Uint8Array(8));
    });

    test("keeps its order with launches, and is one write to a trace and to the counts", async (gpu) => {
      const x = gpu.from(new Float32Array(3 * MIB).fill(1));
      const end = x.view(x.length - 2);
      const before = copyOf(gpu, end);
      gpu.flush();
      const { entries } = await gpu.trace(() => x.write(new Float32Array(x.length).fill(2)));
      assert.deepEqual(entries, [
        { kind: "write", bytes: 12 * MIB },
        { kind: "submit", cause: "trace" },
      ]);
      const between = copyOf(gpu, end);
      x.write(new Float32Array(x.length).fill(3));
      add(gpu, end, 1);
      await Promise.all([assertContents(before, [1, 1]), assertContents(between, [2, 2]), assertContents(end, [4, 4])]);
    });
  });

  describe("load", () => {
    const sources = {
      "an array": (bytes) => bytes,
      "a Blob": (bytes) => new Blob([bytes]),
      "a stream": (bytes) => streamOf(bytes),
      "a stream of one chunk": (bytes) => streamOf(bytes, { chunkLength: () => Infinity }),
      "a response": (bytes) => responseOf(streamOf(bytes), bytes.length),
      "a response that understates its length": (bytes) => responseOf(streamOf(bytes), bytes.length >> 1),
      "a response that overstates its length": (bytes) => responseOf(streamOf(bytes), 2 * bytes.length),
      "a response that is a few bytes short": (bytes) => responseOf(streamOf(bytes), bytes.length + 9),
    };
    for (const [name, sourceOf] of Object.entries(sources)) {
      test(`gives the bytes of ${name}, of any length, and reports its progress`, async (gpu) => {
        for (const length of [0, 1, 1000, 2 * MIB, LARGE.length]) {
          const [bytes, calls] = [LARGE.subarray(0, length), []];
          const buffer = await gpu.load(sourceOf(bytes), "u8", { onProgress: (...call) => calls.push(call) });
          assert.include(gpu.stats(), { handles: 1, bytesInUse: length });
          await assertBytes(buffer, bytes);
          buffer.dispose();
          assert.deepEqual(calls.at(-1), [length, length]);
          calls.forEach(([done, total], index) => {
            assert.isAtLeast(done, calls[index - 1]?.[0] ?? 0);
            assert.isTrue(total === 0 || done <= total, `${done} of ${total}`);
          });
        }
        assertNothingAllocated(gpu);
      });
    }

    test("gives an ordinary buffer of the dtype, at any alignment", async (gpu) => {
      const x = await gpu.load(new Blob([new Float32Array([1, 2, 3])]), "f32", { length: 3 });
      add(gpu, x, 1);
      assert.deepEqual([x.dtype, x.length, x.isUnique], ["f32", 3, true]);
      await assertContents(x, [2, 3, 4]);
      const odd = await gpu.load(new DataView(new Uint8Array([9, 1, 2, 3, 4, 5]).buffer, 1), "u8");
      await assertContents(odd, [1, 2, 3, 4, 5]);
      odd.write([5, 4, 3, 2, 1]);
      await assertContents(odd, [5, 4, 3, 2, 1]);
    });

    test("joins chunks of any size and alignment, empty ones too", async (gpu) => {
      const random = seededRandom(3);
      const chunkLength = () => Math.floor(random() < 0.998 ? 4 * random() : 3 * MIB * random());
      await assertBytes(await gpu.load(streamOf(LARGE, { chunkLength }), "u8"), LARGE);
      const options = { length: MEDIUM.length / 2 };
      await assertBytes(await gpu.load(streamOf(MEDIUM, { chunkLength }), "f16", options), MEDIUM);
    });

    test("lets timers run while chunks are always ready", async (gpu) => {
      const stream = new ReadableStream({ pull: (controller) => controller.enqueue(new Uint8Array(0)) });
      await assertRejects(gpu.load(stream, "u8", { signal: AbortSignal.timeout(30) }), "not-executed");
    });

    test("takes no memory for a Content-Length that is far too large", async (gpu) => {
      for (const claim of [200 * MIB, 2 ** 50, "many"]) {
        const buffer = await gpu.load(responseOf(streamOf(MEDIUM), claim), "u8");
        await assertBytes(buffer, MEDIUM);
        buffer.dispose();
      }
      assert.isBelow(gpu.stats().peakBytesReserved, 32 * MIB);
    });

    test("needs no second copy where Content-Length is right", { memoryLimit: 5 * MIB }, async (gpu) => {
      await assertBytes(await gpu.load(responseOf(streamOf(MEDIUM), MEDIUM.length), "u8"), MEDIUM);
    });

    test("uses its mapped buffers again, and trim frees them", async (gpu) => {
      (await gpu.load(LARGE, "u8")).dispose();
      const { buffersCreated } = gpu.stats();
      (await gpu.load(LARGE, "u8")).dispose();
      assert.include(gpu.stats(), { buffersCreated, peakBytesReserved: (12 + 8) * MIB });
      assertNothingAllocated(gpu);
    });

    test("serves many at once in bounded memory, and one that stalls holds up no other", async (gpu) => {
      const { stream, stalled, finish } = stallingStream(MEDIUM);
      const slow = gpu.load(stream, "u8");
      await stalled;
      const all = range(24, (index) => LARGE.subarray(index, index + 2 * MIB));
      const buffers = await Promise.all(all.map((bytes) => gpu.load(bytes, "u8")));
      assert.isAtMost(gpu.stats().peakBytesReserved, (48 + 4 + 24) * MIB);
      for (const [index, buffer] of buffers.entries())
        await assertBytes(buffer.view(0, 4096), all[index].slice(0, 4096));
      finish();
      await assertBytes(await slow, MEDIUM);
    });

    test("belongs to no scope or rehearsal, whether it begins in one or one runs meanwhile", async (gpu) => {
      const loads = [];
      const interrupt = () => {
        gpu.scope(() => gpu.from([1]).length);
        void gpu.rehearse(() => gpu.from([1]));
      };
      const begin = () => void loads.push(gpu.load(streamOf(MEDIUM), "u8", { onProgress: interrupt }));
      gpu.scope(begin);
      assert.include(await gpu.rehearse(begin), { launches: 0, peakBytes: 0 });
      for (const buffer of await Promise.all(loads)) await assertBytes(buffer, MEDIUM);
      assert.equal(gpu.stats().handles, 2);
    });
  });

  describe("a load that fails", () => {
    /** `load` is given a stream that stalls after `MEDIUM`, which must end up cancelled. */
    const leavesNothing = (title, options, load) =>
      test(`${title} cancels the source and leaves nothing`, options, async (gpu) => {
        const { stream, stalled } = stallingStream(MEDIUM);
        await load(gpu, stream, stalled);
        assert.isTrue(stream.wasCancelled);
        if (gpu.properties.isLost && !gpu.isDisposed) await gpu.recover();
        assertNothingAllocated(gpu);
        if (!gpu.isDisposed) await assertContents(await gpu.load(new Uint8Array([1, 2]), "u8"), [1, 2]);
      });

    leavesNothing("for too many bytes", {}, (gpu, stream) =>
      assertRejects(gpu.load(stream, "u8", { length: MEDIUM.length - 1 }), "invalid-argument", /has more/),
    );
    leavesNothing("for a failed response", {}, (gpu, stream) =>
      assertRejects(gpu.load(new Response(stream, { status: 404 }), "u8"), "invalid-argument", /status 404/),
    );
    leavesNothing("for an abort beforehand", {}, (gpu, stream) =>
      assertRejects(gpu.load(stream, "u8", { signal: AbortSignal.abort() }), "not-executed"),
    );
    leavesNothing("for an abort midway", {}, async (gpu, stream, stalled) => {
      const controller = new AbortController();
      void stalled.then(() => controller.abort("enough"));
      const error = await assertRejects(gpu.load(stream, "u8", { signal: controller.signal }), "not-executed");
      assert.equal(error.cause, "enough");
    });
    leavesNothing("for an onProgress that throws", {}, async (gpu, stream) => {
      const thrown = new Error("no progress bar");
      const onProgress = (bytes) => {
        if (bytes > 3 * MIB) throw thrown;
      };
      const error = await assertRejects(gpu.load(stream, "u8", { onProgress }), "invalid-argument", /onProgress/);
      assert.equal(error.cause, thrown);
    });
    leavesNothing("for memoryLimit at the start", { memoryLimit: 3 * MIB }, (gpu, stream) =>
      assertRejects(gpu.load(stream, "u8", { length: MEDIUM.length }), "out-of-memory", /memoryLimit/),
    );
    leavesNothing("for memoryLimit midway", { memoryLimit: 3 * MIB }, (gpu, stream) =>
      assertRejects(gpu.load(stream, "u8"), "out-of-memory", /memoryLimit/),
    );
    leavesNothing("for a length past the device's limit", {}, (gpu, stream) =>
      assertRejects(gpu.load(stream, "f32", { length: 2 ** 50 }), "limit"),
    );
    leavesNothing("for data past the device's limit", { profile: { maxBufferSize: 3 * MIB } }, (gpu, stream) =>
      assertRejects(gpu.load(stream, "u8"), "limit", /maxBufferSize/),
    );
    leavesNothing("for dispose midway", {}, (gpu, stream, stalled) => {
      void stalled.then(() => gpu.dispose());
      return assertRejects(gpu.load(stream, "u8"), "disposed");
    });
    leavesNothing("for dispose in onProgress", {}, (gpu, stream) =>
      assertRejects(gpu.load(stream, "u8", { onProgress: () => gpu.dispose() }), "disposed"),
    );
    leavesNothing("for a change of device midway", {}, async (gpu, stream, stalled) => {
      const recovery = stalled.then(() => gpu.recover());
      await assertRejects(gpu.load(stream, "u8"), "device-lost");
      await recovery;
    });

    test("says what is wrong with the data, and leaves nothing", async (gpu) => {
      const broken = new TypeError("the network is gone");
      const [array, chunk] = [MEDIUM.slice(), MEDIUM.slice()];
      const detach = ({ buffer }) => buffer.byteLength > 0 && structuredClone(buffer, { transfer: [buffer] });
      for (const [source, dtype, options, pattern] of [
        [streamOf(MEDIUM), "u8", { length: MEDIUM.length + 1 }, /ended after 5242880/],
        [new Response(null), "u8", { length: 1 }, /has 0/],
        [streamOf(MEDIUM.subarray(1)), "f32", {}, /5242879/],
        [new Blob(["abc"]), "u16", {}, /3 bytes/],
        [streamOf(MEDIUM, { atEnd: (controller) => controller.error(broken) }), "u8", {}, /network is gone/],
        [streamOf(MEDIUM, { atEnd: (controller) => controller.enqueue("text") }), "u8", {}, /chunk.*"text"/],
        [Response.error(), "u8", {}, /status 0/],
        [array, "u8", { onProgress: (bytes, total) => bytes === total && detach(array) }, /detached/],
        [streamOf(chunk, { chunkLength: () => Infinity }), "u8", { onProgress: () => detach(chunk) }, /detached/],
      ]) {
        await assertRejects(gpu.load(source, dtype, options), "invalid-argument", pattern);
        assertNothingAllocated(gpu);
      }
    });

    test("refuses bad arguments without touching the source", async (gpu) => {
      const [stream, used, locked] = [streamOf(MEDIUM), new Response("abc"), new Response("abc")];
      await used.text();
      locked.body.getReader();
      for (const [source, dtype, options, pattern] of [
        [stream, "f64", undefined, /dtype/],
        [stream, "u8", 5, /options/],
        [stream, "u8", { length: -1 }, /length/],
        [stream, "u8", { length: "4" }, /length/],
        [stream, "u8", { lenght: 4 }, /lenght/],
        [stream, "u8", { signal: {} }, /signal/],
        [stream, "u8", { onProgress: 1 }, /onProgress/],
        [new Float32Array(3), "f32", { length: 4 }, /expected 16 bytes, but the source has 12/],
        [Promise.resolve(used), "u8", undefined, /got a Promise/],
        ["weights.bin", "u8", undefined, /source/],
        [used, "u8", undefined, /already been read/],
        [locked, "u8", undefined, /locked/],
      ]) {
        await assertRejects(gpu.load(source, dtype, options), "invalid-argument", pattern);
      }
      await assertBytes(await gpu.load(stream, "u8"), MEDIUM);
    });
  });
}
