import { assert } from "chai";
import { createRuntime } from "sluice-gpu";
import { refusingMemory, requestDevice, withPatch } from "../support/faults.js";
import { assertContents, assertRejects, assertThrows } from "../support/index.js";
import { ADD, BROKEN, COPY, add, copyOf } from "../support/kernels.js";
import { WEBGPU, nextTask, onRuntime, range, withRuntime } from "../support/runtimes.js";
import { adder, assertNewWorkFails, startEverything } from "../support/suites/ending.js";

const test = onRuntime(it, WEBGPU);
const any = () => true;

describe("a kernel that does not compile", () => {
  test("rejects the reads of exactly what depends on it, and other work takes effect", async (gpu) => {
    await Promise.all([ADD, COPY].map((wgsl) => gpu.kernel(wgsl).compile()));
    const [x, copied] = [gpu.from([1, 2]), gpu.zeros("f32", 4)];
    add(gpu, x, 1);
    const spoilt = copyOf(gpu, x, BROKEN);
    add(gpu, x, 1);
    const [derived, sound] = [copyOf(gpu, spoilt), copyOf(gpu, x)];
    copied.copyFrom(derived, 1);
    for (const buffer of [spoilt, derived, copied, spoilt.clone()]) {
      const { diagnostics } = await assertRejects(buffer.read(), "compile", /"broken".*line 5/);
      assert.include(diagnostics[0], { line: 5, column: 15 });
    }
    await assertRejects(copyOf(gpu, derived).read(), "compile");
    await assertContents(x, [3, 4]);
    await assertContents(sound, [3, 4]);
  });

  test("does so too while it compiles in the background, and through a temporary", async (gpu) => {
    const [x, out] = [gpu.from([1, 2]), gpu.zeros("f32", 3)];
    const compiled = assertRejects(gpu.kernel(BROKEN).compile(), "compile");
    gpu.kernel(BROKEN).launch({ src: x.view(1), dst: out.view(1) }, { threads: 1 });
    add(gpu, x, 1);
    await Promise.all([compiled, assertRejects(out.read(), "compile"), assertContents(x, [2, 3])]);
  });

  test("is cleared by writing, filling or copying over all of the buffer, and not over part", async (gpu) => {
    const x = gpu.from([5, 5]);
    const cures = [
      (it) => it.write(Array(it.length).fill(5)),
      (it) => it.fill(5),
      (it) => it.copyFrom(x.view(0, it.length)),
    ];
    const spoilt = cures.map(() => range(2, () => copyOf(gpu, x, BROKEN)));
    for (const [index, [whole, part]] of spoilt.entries()) {
      cures[index](whole);
      cures[index](part.view(1));
      await assertContents(whole, [5, 5]);
      await assertRejects(part.read(), "compile");
    }
  });

  test("leaves nothing on the next tenant of the memory", async (gpu) => {
    gpu.scope(() => void copyOf(gpu, gpu.from([1]), BROKEN));
    await assertContents(copyOf(gpu, gpu.from([2])), [2]);
    await assertRejects(gpu.sync(), "compile");
  });

  test("is reported by sync once, in order, unless a read has reported it", async (gpu) => {
    const x = gpu.from([1]);
    const [, second] = ["first", "second", "third"].map((name) => {
      const wgsl = BROKEN.replace("missing", name);
      return range(3, () => copyOf(gpu, x, wgsl))[0];
    });
    await assertRejects(second.read(), "compile", /second/);
    await assertRejects(gpu.sync(), "compile", /first/);
    await assertRejects(gpu.sync(), "compile", /third/);
    await gpu.sync();
  });

  test("throws at a launch or an expose once that is known, and rejects a rehearsal", async (gpu) => {
    const x = gpu.from([1]);
    const spoilt = copyOf(gpu, x, BROKEN);
    await assertRejects(gpu.sync(), "compile");
    assert.isFalse(gpu.kernel(BROKEN).isCompiled);
    assertThrows(() => copyOf(gpu, x, BROKEN), "compile", /line 5/);
    assertThrows(() => spoilt.expose(), "compile");
    await assertRejects(
      gpu.rehearse(() => copyOf(gpu, x, `${BROKEN} `)),
      "compile",
    );
  });
});

describe("a copy from a buffer's exposed GPUBuffer", () => {
  const spoil = (gpu, dst) => gpu.kernel(BROKEN).launch({ src: gpu.from([1]), dst }, { threads: 1 });
  function copyOfExposed(gpu, { buffer }) {
    const copy = gpu.empty("f32", buffer.size / 4);
    copy.copyFrom(buffer);
    return copy.view(0, 2);
  }

  test("takes on that buffer's failure, known or not, from when it is spoilt until it is overwritten", async (gpu) => {
    const x = gpu.from([1, 2]);
    const exposed = x.expose();
    const before = copyOfExposed(gpu, exposed);
    spoil(gpu, x);
    const whileUnknown = copyOfExposed(gpu, exposed);
    await assertRejects(whileUnknown.read(), "compile");
    await assertRejects(copyOf(gpu, copyOfExposed(gpu, exposed)).read(), "compile");
    x.write([3, 4]);
    await assertContents(copyOfExposed(gpu, exposed), [3, 4]);
    await assertContents(before, [1, 2]);
  });

  test("takes on a failure that came through another buffer, a view or a clone", async (gpu) => {
    const [source, x] = [gpu.from([0]), gpu.from([1, 2])];
    const [exposed, clone] = [x.view(1).expose(), x.clone()];
    x.dispose();
    spoil(gpu, source);
    clone.copyFrom(source);
    await assertRejects(copyOfExposed(gpu, exposed).read(), "compile");
  });

  test("takes on the failure of a batch that lacked memory", async (gpu) => {
    await gpu.kernel(COPY).compile();
    const dst = gpu.from([1, 2]);
    const exposed = dst.expose();
    refusingMemory(gpu.device, any, () => gpu.kernel(COPY).launch({ src: gpu.zeros("f32", 999), dst }, { threads: 2 }));
    await assertRejects(copyOfExposed(gpu, exposed).read(), "out-of-memory");
  });

  test("into that same buffer does not clear its failure", async (gpu) => {
    const x = gpu.from(range(64));
    const { buffer } = x.expose();
    spoil(gpu, x);
    x.copyFrom(buffer);
    await assertRejects(x.read(), "compile");
  });
});

describe("memory that the device refuses", () => {
  test("rejects the reads of its batch, and is never pooled", async (gpu) => {
    await Promise.all([ADD, COPY].map((wgsl) => gpu.kernel(wgsl).compile()));
    const [x, bystander, apart] = range(3, () => gpu.from([1]));
    add(gpu, bystander, 1);
    const refused = refusingMemory(gpu.device, any, () => copyOf(gpu, x));
    for (const buffer of [refused, bystander]) await assertRejects(buffer.read(), "out-of-memory", /256 bytes/);
    await assertContents(x, [1]);
    await assertContents(apart, [1]);
    refused.dispose();
    await assertContents(copyOf(gpu, x), [1]);
  });

  test("is reported by sync where an upload was all, and by no later work", async (gpu) => {
    refusingMemory(gpu.device, any, () => gpu.from([1]).dispose());
    await assertRejects(gpu.sync(), "out-of-memory");
    await assertContents(gpu.from([2]), [2]);
  });

  test("spoils what is made from it but no later batch, until it is overwritten", async (gpu) => {
    const [refused, other] = [refusingMemory(gpu.device, any, () => gpu.from([1])), gpu.from([1])];
    await assertRejects(refused.read(), "out-of-memory");
    const derived = copyOf(gpu, refused);
    other.copyFrom(copyOf(gpu, other));
    await assertRejects(derived.read(), "out-of-memory");
    await assertContents(other, [1]);
    refused.write([3]);
    await assertContents(refused, [3]);
  });

  test("for parameters or staging fails that work only", async (gpu) => {
    const [x, y] = range(2, () => gpu.from([1]));
    await assertRejects(
      refusingMemory(gpu.device, any, () => x.read()),
      "out-of-memory",
    );
    await assertContents(x, [1]);
    refusingMemory(gpu.device, any, () => add(gpu, x, 1));
    await assertRejects(x.read(), "out-of-memory");
    add(gpu, y, 1);
    await assertContents(y, [2]);
  });

  test("for an exposed buffer is reported by sync", async (gpu) => {
    refusingMemory(gpu.device, any, () => gpu.zeros("f32", 1).expose());
    await assertRejects(gpu.sync(), "out-of-memory");
  });
});

describe("a map that fails", () => {
  test("rejects that read, and the next one works", async (gpu) => {
    const x = gpu.from([1, 2]);
    const refuse = () => Promise.reject(new DOMException("no room to map", "OperationError"));
    await withPatch(GPUBuffer.prototype, "mapAsync", refuse, () => assertRejects(x.read(), "internal", /no room/));
    await assertContents(x, [1, 2]);
    x.dispose();
    gpu.trim();
    assert.equal(gpu.stats().bytesReserved, 0);
  });
});

describe("a lost device", () => {
  test("rejects the work under way and all that follows", async (gpu) => {
    const x = gpu.from([1]);
    const work = startEverything(gpu, x);
    gpu.device.destroy();
    await work.rejectWith("device-lost");
    assert.equal((await gpu.lost).reason, "destroyed");
    assert.include(gpu.properties, { isLost: true, bytesReserved: 0 });
    await assertNewWorkFails(gpu, x, "device-lost");
    x.dispose();
    assert.equal(gpu.stats().handles, 0);
  });

  const waits = {
    "a read": (gpu, x) => x.read(),
    "a sync": (gpu) => gpu.sync(),
    "a compilation": (gpu) => gpu.kernel(COPY).compile(),
    "a trace": (gpu, x) => gpu.trace(() => add(gpu, x, 1)),
    tuning: (gpu, x) => adder(gpu).tune({ x }),
  };
  for (const [name, wait] of Object.entries(waits)) {
    test(`rejects ${name} that begins before the news has arrived`, async (gpu) => {
      const x = gpu.from([1]);
      gpu.device.destroy();
      await assertRejects(wait(gpu, x), "device-lost");
    });
  }

  test("rejects a search in its middle, which stores nothing", async (gpu) => {
    const tunable = adder(gpu);
    await assertRejects(tunable.tune({ x: gpu.from([1]) }, { onProgress: () => gpu.device.destroy() }), "device-lost");
    await gpu.recover();
    assert.isEmpty(JSON.parse(gpu.exportTuning()).entries);
    assert.equal((await tunable.tune({ x: gpu.from([1]) })).source, "measured");
  });

  test("is replaced by one attempt of recover, however many call it, again and again", async (gpu) => {
    const kernel = gpu.kernel(ADD);
    for (const k of [1, 2]) {
      const { device } = gpu;
      let requests = 0;
      device.destroy();
      if (k === 1) await gpu.lost;
      const count = (original, ...args) => (requests++, original(...args));
      await withPatch(GPUAdapter.prototype, "requestDevice", count, () => Promise.all(range(3, () => gpu.recover())));
      assert.deepEqual([requests, gpu.device === device, gpu.properties.isLost], [1, false, false]);
      const x = gpu.from([1]);
      kernel.launch({ k, x }, { threads: 1 });
      await assertContents(x, [1 + k]);
    }
  });

  test("stays lost while there is no adapter, and recovers once there is", async (gpu) => {
    gpu.device.destroy();
    await gpu.lost;
    const none = async () => null;
    await withPatch(GPU.prototype, "requestAdapter", none, async () => {
      await assertRejects(gpu.recover(), "unavailable", /no adapter/);
      await assertRejects(createRuntime(WEBGPU), "unavailable", /no adapter/);
    });
    assertThrows(() => gpu.from([1]), "device-lost");
    await gpu.recover();
    await assertContents(gpu.from([1]), [1]);
  });

  it("of the app's own must be given again", async () => {
    const [device, next] = [await requestDevice(), await requestDevice()];
    await withRuntime({ ...WEBGPU, device }, async (gpu) => {
      device.destroy();
      await gpu.lost;
      await assertRejects(gpu.recover(), "invalid-argument", /device/);
      await gpu.recover({ device: next });
      assert.strictEqual(gpu.device, next);
      await assertContents(copyOf(gpu, gpu.from([1])), [1]);
    });
    next.destroy();
  });
});

describe("the app's own device", () => {
  it("shows none of our errors to its scopes and handlers, shows its own, and outlives us", async () => {
    const device = await requestDevice();
    const uncaptured = [];
    const firstUncaptured = new Promise((resolve) => {
      device.onuncapturederror = ({ error }) => resolve(uncaptured.push(error.message));
    });
    const filters = ["validation", "out-of-memory", "internal"];
    for (const scopes of [filters, []]) {
      scopes.forEach((filter) => device.pushErrorScope(filter));
      const gpu = await createRuntime({ ...WEBGPU, device });
      await assertRejects(gpu.kernel(`${BROKEN} `).compile(), "compile");
      await assertRejects(copyOf(gpu, gpu.from([1]), BROKEN).read(), "compile");
      const refused = refusingMemory(device, any, () => copyOf(gpu, gpu.from(range(9999))).read());
      await assertRejects(refused, "out-of-memory");
      const abandoned = assertRejects(gpu.from([1]).read(), "disposed");
      gpu.dispose();
      await abandoned;
      await nextTask();
      for (const error of await Promise.all(scopes.map(() => device.popErrorScope()))) assert.isNull(error);
    }
    device.createBuffer({ label: "the app's own", size: 4, usage: 0 });
    device.queue.submit([]);
    await firstUncaptured;
    assert.match(uncaptured[0], /the app's own|usage/i);
    assert.lengthOf(uncaptured, 1);
    device.destroy();
  });
});
