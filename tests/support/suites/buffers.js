import { assert } from "chai";
import { DeviceBuffer, DeviceProperties, SluiceError, bucket, createRuntime } from "sluice-gpu";
import { assertContents, assertRejects, assertThrows } from "../index.js";
import { ADD, COPY, add, copyOf, kernelWith } from "../kernels.js";
import { onRuntime, range, withRuntime } from "../runtimes.js";

const ARRAYS = {
  ...{ f32: Float32Array, i32: Int32Array, u32: Uint32Array },
  ...{ i16: Int16Array, u16: Uint16Array, i8: Int8Array, u8: Uint8Array },
};
const AWKWARD = [0, -0, 1.5, -1.5, 255, 256, -129, 65536, 2 ** 31, 2 ** 32 + 5, -(2 ** 40), 1e300, NaN, -Infinity];
const NOT_COUNTS = [-1, 1.5, NaN, Infinity, 2 ** 53, "1", 1n, {}, [], true, Symbol()];
const transfer = (array) => structuredClone(array.buffer, { transfer: [array.buffer] });

export function buffersSuite({ describe, it }, defaults) {
  const test = onRuntime(it, defaults);

  describe("buffers", () => {
    test("every dtype makes a round trip at lengths that are not whole words", async (gpu) => {
      for (const [dtype, TypedArray] of Object.entries(ARRAYS)) {
        const trips = [0, 1, 3, 5, 257].map(async (length) => {
          const data = new TypedArray(range(length + 1)).subarray(1);
          const buffer = gpu.from(data);
          assert.include(buffer, { dtype, length, byteLength: data.byteLength });
          const back = await buffer.read();
          assert.instanceOf(back, TypedArray);
          assert.deepEqual([back, back.buffer.byteLength], [data, data.byteLength]);
        });
        await Promise.all(trips);
      }
    });

    test("from, write and fill convert numbers as typed arrays do", async (gpu) => {
      for (const [dtype, TypedArray] of Object.entries(ARRAYS)) {
        const expected = new TypedArray(AWKWARD);
        const [written, filled] = [gpu.empty(dtype, AWKWARD.length), gpu.empty(dtype, 4 * AWKWARD.length)];
        written.write(AWKWARD);
        AWKWARD.forEach((value, index) => filled.view(4 * index, 4).fill(value));
        await assertContents(gpu.from(AWKWARD, dtype), expected);
        await assertContents(written, expected);
        await assertContents(
          filled,
          [...expected].flatMap((value) => Array(4).fill(value)),
        );
      }
    });

    test("f16 rounds to nearest, and is read where JS has a Float16Array", async (gpu) => {
      const numbers = [1, -2.5, 65520, 1 + 2 ** -11, 1 + 2 ** -11 + 2 ** -40, 2 ** -25 + 2 ** -60];
      const bits = [0x3c00, 0xc100, 0x7c00, 0x3c00, 0x3c01, 1];
      const halves = gpu.from(numbers, "f16");
      await assertContents(halves.as("u16"), bits);
      for (const [index, number] of numbers.entries()) {
        const filled = gpu.empty("f16", 1);
        filled.fill(number);
        await assertContents(filled.as("u16"), [bits[index]]);
      }
      if (globalThis.Float16Array) await assertContents(halves.view(0, 3), [1, -2.5, Infinity]);
      else await assertRejects(halves.read(), "unsupported", /as\("u16"\)/);
    });

    test("length 0 can be created, written, copied, read and launched on", async (gpu) => {
      for (const none of [gpu.from([]), gpu.zeros("f32", 0), gpu.empty("f32", 0), gpu.from([1]).view(1)]) {
        none.write([]);
        none.fill(1);
        none.copyFrom(none);
        for (const grid of [{ threads: 0 }, { workgroups: [4, 0] }, { threads: [1e6, 1, 0] }]) {
          gpu.kernel(COPY).launch({ src: none, dst: none }, grid);
        }
        assert.deepEqual(await none.read(), new Float32Array());
      }
    });

    test("data is copied at the call, from any kind of host memory", async (gpu) => {
      const resizable = new ArrayBuffer(4, { maxByteLength: 8 });
      const hosts = [new Uint8Array(4), new Uint8ClampedArray(4), new Uint8Array(resizable)];
      if (globalThis.SharedArrayBuffer) hosts.push(new Uint8Array(new SharedArrayBuffer(4)));
      for (const host of hosts) {
        host.set([1, 2, 3, 4]);
        const buffers = [gpu.from(host), gpu.fromBytes(host.buffer, "u8"), gpu.zeros("u8", 4)];
        buffers[2].write(host);
        const part = gpu.fromBytes(new DataView(host.buffer, 1, 2), "u16");
        host.fill(9);
        for (const buffer of buffers) await assertContents(buffer, [1, 2, 3, 4]);
        await assertContents(part, [0x302]);
        assert.strictEqual(await buffers[0].read(host), host);
        assert.deepEqual([...host], [1, 2, 3, 4]);
      }
    });

    test("a read into part of an array leaves the rest alone, and refuses a misfit", async (gpu) => {
      const [x, host] = [gpu.from([1, 2, 3], "u8"), new Uint8Array(5).fill(9)];
      await x.read(host.subarray(1, 4));
      assert.deepEqual([...host], [9, 1, 2, 3, 9]);
      await gpu.zeros("u8", 3).read(host.subarray(1, 4));
      assert.deepEqual([...host], [9, 0, 0, 0, 9]);
      for (const misfit of [host, new Int8Array(3), [0, 0, 0], new DataView(host.buffer), 3]) {
        await assertRejects(x.read(misfit), "invalid-argument");
      }
      const gone = new Uint8Array(3);
      const read = x.read(gone);
      transfer(gone);
      await assertRejects(read, "invalid-argument", /detached/);
      await assertContents(x, [1, 2, 3]);
    });

    test("a copy may overlap its source in either direction", async (gpu) => {
      const x = gpu.from(range(6));
      x.copyFrom(x.view(0, 4), 2);
      await assertContents(x, [0, 1, 0, 1, 2, 3]);
      x.copyFrom(x.view(3));
      await assertContents(x, [1, 2, 3, 1, 2, 3]);
    });

    test("nothing may split a word that is shared with other data", async (gpu) => {
      const x = gpu.from(range(7), "u8");
      const writer = gpu.kernel(
        kernelWith("struct S { a: u32, b: f32 } @group(0) @binding(0) var<storage, read_write> s: S;", "s.a = 1;"),
      );
      const splits = [
        () => x.view(1),
        () => x.write([9], 1),
        () => x.write([9, 9]),
        () => x.view(0, 3).fill(9),
        () => x.copyFrom(gpu.from([9], "u8"), 4),
        () => writer.launch({ s: gpu.zeros("u8", 12).view(0, 9) }, { threads: 1 }),
      ];
      for (const split of splits) assertThrows(split, "invalid-argument", /4.byte/);
      x.write([7, 8, 9], 4);
      await assertContents(x, [0, 1, 2, 3, 7, 8, 9]);
      await assertContents(x.view(4, 1), [7]);
    });

    test("a clone is a second owner, and views end with theirs", async (gpu) => {
      const x = gpu.from([1, 2, 3]);
      const [view, cast] = [x.view(1), x.as("u32")];
      add(gpu, x, 1);
      view.dispose();
      assert.include(view, { isUnique: true, isDisposed: false });
      const clone = view.clone();
      assert.deepEqual([x.isUnique, clone.isUnique], [false, false]);
      assert.include(gpu.stats(), { handles: 2, bytesInUse: 12 });
      x.dispose();
      assert.deepEqual([x.isDisposed, view.isDisposed, cast.isDisposed, clone.isUnique], [true, true, true, true]);
      await assertContents(clone, [3, 4]);
      clone[Symbol.dispose ?? Symbol.for("Symbol.dispose")]();
      assert.include(gpu.stats(), { handles: 0, bytesInUse: 0 });
    });

    test("a disposed handle never reaches the next tenant of its memory, and errors name it", async (gpu) => {
      const stale = gpu.from([1]);
      stale.label = "weights";
      const view = stale.view(0);
      stale.dispose();
      const tenant = gpu.from([2]);
      stale.dispose();
      for (const x of [stale, view]) {
        const uses = [() => x.fill(0), () => x.write([0]), () => x.copyFrom(tenant), () => tenant.copyFrom(x)];
        uses.push(...["clone", "expose"].map((name) => () => x[name]()));
        uses.push(
          () => x.view(0),
          () => x.as("u32"),
          () => add(gpu, x, 1),
        );
        for (const use of uses) assertThrows(use, "disposed", /weights/);
        await assertRejects(x.read(), "disposed", /weights/);
      }
      await assertContents(tenant, [2]);
    });

    test("liveBuffers lists the owners with their labels", (gpu) => {
      const x = gpu.zeros("u16", 3);
      x.label = "x";
      for (const view of [x.view(0, 2), x.view(0), x.as("u16"), x.as("i16")]) view.label = "part";
      gpu.empty("f32", 1).dispose();
      assert.deepEqual([x.label, x.view(2).label], ["x", "x"]);
      assert.deepEqual(gpu.liveBuffers(), [{ label: "x", dtype: "u16", byteLength: 6 }]);
    });

    test("sizes past maxBufferSize are refused, and none wraps", { profile: { maxBufferSize: 2 ** 32 } }, (gpu) => {
      const most = gpu.properties.maxBufferSize;
      assert.equal(gpu.empty("u8", most).byteLength, most);
      for (const length of [most / 4 + 1, 2 ** 30 + 1, 2 ** 32, 2 ** 53 - 1]) {
        assertThrows(() => gpu.zeros("f32", length), "limit", new RegExp(`maxBufferSize of ${most}`));
      }
    });

    test("bad arguments are refused at the call, and change nothing", async (gpu) => {
      const [x, detached] = [gpu.from([1, 2]), new Float32Array(2)];
      transfer(detached);
      const notData = [undefined, null, 1, "12", {}, ["1"], [1, [2]], Array(2), [1n], new Float64Array(1), detached];
      const calls = [
        ...NOT_COUNTS.flatMap((bad) => [
          () => gpu.zeros("f32", bad),
          () => x.view(bad),
          () => x.view(0, bad),
          () => x.write([1], bad),
          () => x.copyFrom(x, bad),
        ]),
        ...notData.flatMap((bad) => [() => gpu.from(bad), () => x.write(bad), () => x.copyFrom(bad)]),
        ...[undefined, "f64", "F32", 0].flatMap((bad) => [() => gpu.empty(bad, 1), () => x.as(bad)]),
        ...[undefined, "1", [1], 1n].map((bad) => () => x.fill(bad)),
        () => gpu.from(new Int32Array(1), "f32"),
        () => gpu.fromBytes([1], "u8"),
        () => gpu.fromBytes(new Uint8Array(3), "f32"),
        () => x.write(new Int32Array(1)),
        () => x.write([1, 2], 1),
        () => x.copyFrom(x.as("u32")),
        () => x.copyFrom(x, 1),
        () => x.view(3),
        () => x.view(1, 2),
        () => x.as("u8").view(0, 3).as("u16"),
        () => (x.label = 5),
        () => new DeviceBuffer(),
      ];
      for (const call of calls) assertThrows(call, "invalid-argument");
      assert.equal(gpu.stats().handles, 1);
      await assertContents(x, [1, 2]);
    });

    test("a buffer of another runtime is refused", (gpu) =>
      withRuntime(defaults, (other) => {
        const [ours, theirs] = [gpu.from([1]), other.from([2])];
        assertThrows(() => ours.copyFrom(theirs), "invalid-argument", /another runtime/);
        assertThrows(() => add(gpu, theirs, 1), "invalid-argument", /another runtime/);
      }));
  });

  describe("scopes", () => {
    const disposed = (buffers) => buffers.map((buffer) => buffer.isDisposed);

    test("dispose what was made in them, but for the result", async (gpu) => {
      const older = gpu.from([1]);
      const made = [];
      const result = gpu.scope(() => {
        made.push(...range(4, () => copyOf(gpu, older)), older.clone());
        const circle = { deep: [{ view: made[1].view(0) }], other: new Map([[0, made[2]]]) };
        return [made[0], Object.assign(circle, { circle })];
      });
      assert.deepEqual(disposed([older, ...made]), [false, false, false, true, true, true]);
      await assertContents(result[1].deep[0].view, [1]);
    });

    test("pass their result to the enclosing scope, and keep takes a handle out of all", (gpu) => {
      const made = [];
      gpu.scope(() => {
        made.push(gpu.scope(() => (made.push(gpu.zeros("u8", 1).keep()), gpu.zeros("u8", 1))));
        assert.deepEqual(disposed(made), [false, false]);
      });
      assert.deepEqual(disposed(made), [false, true]);
    });

    test("refuse to nest without bound", async (gpu) => {
      const endless = () => (gpu.zeros("f32", 1), gpu.scope(endless));
      assertThrows(() => gpu.scope(endless), "limit", /scopes/);
      assert.equal(gpu.stats().handles, 0);
      await assertContents(gpu.from([1]), [1]);
    });

    test("clean up when the body throws, and refuse an async one uncalled", (gpu) => {
      const body = () => {
        gpu.from([1]);
        throw new RangeError("the app's own");
      };
      assert.throws(() => gpu.scope(body), RangeError);
      for (const bad of [async () => gpu.from([1]), undefined, {}]) {
        assertThrows(() => gpu.scope(bad), "invalid-argument");
      }
      assert.equal(gpu.stats().handles, 0);
      assert.isFalse(gpu.from([1]).isDisposed);
    });
  });

  describe("properties", () => {
    test("are read-only, and cannot be constructed", ({ properties }) => {
      assert.instanceOf(properties, DeviceProperties);
      const { backend = "webgpu" } = defaults;
      assert.equal(properties.backend, typeof backend === "string" ? backend : "cpu");
      assert.throws(() => new DeviceProperties(), SluiceError);
      assert.throws(() => (properties.maxBufferSize = 1), TypeError);
      assert.throws(() => (properties.isLost = true), TypeError);
      assert.throws(() => properties.features.push("x"), TypeError);
    });

    test("have five live members, which toJSON leaves out", (gpu) => {
      const { properties } = gpu;
      const idle = { isLost: false, pendingLaunches: 0, lockedBuffers: 0, bytesInUse: 0, bytesReserved: 0 };
      assert.include(properties, idle);
      assert.doesNotHaveAnyKeys(properties.toJSON(), Object.keys(idle));
      add(gpu, gpu.zeros("f32", 1), 1);
      const { bytesReserved } = gpu.stats();
      assert.include(properties, { pendingLaunches: 1, lockedBuffers: 1, bytesInUse: 4, bytesReserved });
      assert.strictEqual(gpu.properties, properties);
    });

    test("saved as JSON, make a dry runtime act as that device", async ({ properties }) => {
      for (const profile of [JSON.parse(JSON.stringify(properties)), properties]) {
        await withRuntime({ backend: "dry", profile }, (dry) => {
          assert.deepEqual(dry.properties.toJSON(), { ...properties.toJSON(), backend: "dry" });
        });
      }
    });

    test("under the default profile are WebGPU's least", { profile: "webgpu-default" }, (gpu) => {
      assert.deepInclude(gpu.properties, { features: [], maxBufferSize: 2 ** 28, maxStorageBuffersPerShaderStage: 8 });
      for (const [extension, feature] of Object.entries({ f16: /shader-f16/, subgroups: /"subgroups"/ })) {
        assertThrows(() => gpu.kernel(`enable ${extension};${ADD}`), "unsupported", feature);
      }
    });
  });

  describe("createRuntime", () => {
    it("rejects bad options by name", async () => {
      const bad = [
        { backend: "cuda" },
        { memorylimit: 1 },
        { memoryLimit: -1 },
        { flush: { launches: 0 } },
        { flush: { launch: 1 } },
        { flush: 4 },
        { profile: "phone" },
        { profile: { maxBuferSize: 1 } },
        { profile: { minUniformBufferOffsetAlignment: 100 } },
        { profile: { features: "subgroups" } },
        { powerPreference: "fast" },
        { persistTuning: "no" },
        { initialTuning: {} },
        { standIns: { add: 1 } },
        { builtins: "gpu" },
        { unexecuted: "ones" },
      ];
      for (const options of bad) {
        const name = new RegExp(Object.keys(options)[0]);
        await assertRejects(createRuntime({ ...defaults, ...options }), "invalid-argument", name);
      }
      await assertRejects(createRuntime("dry"), "invalid-argument");
    });

    it("comes with bucket, which rounds up to a power of two", () => {
      assert.deepEqual([0, 1, 3, 4, 5, 2 ** 40 + 1].map(bucket), [1, 1, 4, 4, 8, 2 ** 41]);
      for (const bad of [-1, NaN, Infinity, "4"]) assertThrows(() => bucket(bad), "invalid-argument");
    });
  });
}
