import { assert } from "chai";
import releasedKeys from "../fixtures/tuning-keys-0.1.0.json";
import { withPatch } from "../support/faults.js";
import { assertContents } from "../support/index.js";
import { DEVICE_KEY_ARGS } from "../support/key-args.js";
import { DOUBLE, OFTEN, ONCE, doubler } from "../support/released-tunables.js";
import { WEBGPU, until, withRuntime } from "../support/runtimes.js";
import { FAST, SLOW, SPIN, spinner, spinnerArgs } from "../support/spinner.js";

const DATABASE = "sluice-gpu";
const entriesOf = (gpu) => JSON.parse(gpu.exportTuning()).entries;
const tune = (gpu, spec) => spinner(gpu, spec).tune(spinnerArgs(gpu));

/** The same hash as the format's: 64-bit FNV-1a. */
function fingerprint(text) {
  const step = (hash, byte) => BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  return new TextEncoder().encode(text).reduce(step, 0xcbf29ce484222325n).toString(16).padStart(16, "0");
}

describe("exported tuning", () => {
  let initialTuning;
  before(() => withRuntime(WEBGPU, async (gpu) => (await tune(gpu), (initialTuning = gpu.exportTuning()))));
  const withImport = (body, options) => withRuntime({ ...WEBGPU, initialTuning, ...options }, body);

  it("answers tune with nothing measured, and is exported again as it came", () =>
    withImport(async (gpu) => {
      assert.include(await tune(gpu), { source: "cache", best: FAST });
      assert.deepEqual([gpu.stats().launches, gpu.exportTuning()], [0, initialTuning]);
    }));

  it("gives a winner that runs only once it has compiled", () =>
    withImport(async (gpu) => {
      const [tunable, args] = [spinner(gpu), spinnerArgs(gpu)];
      assert.strictEqual(tunable.run(args), SLOW);
      await assertContents(args.y, [2, 4, 6]);
      await until(() => tunable.run(args) === FAST);
    }));

  it("gives a winner that a rehearsal gets ready", () =>
    withImport(async (gpu) => {
      const [tunable, args] = [spinner(gpu), spinnerArgs(gpu)];
      await gpu.rehearse(() => tunable.run(args));
      assert.strictEqual(tunable.run(args), FAST);
    }));

  it("is measured again when a configuration is added", () =>
    withImport(async (gpu) => {
      assert.include(await tune(gpu, { configs: [FAST, SLOW] }), { source: "cache", best: FAST });
      assert.equal((await tune(gpu, { configs: [SLOW, FAST, { spins: 5 }] })).source, "measured");
    }));

  it("is ignored on another device", () =>
    withImport((gpu) => assert.isEmpty(entriesOf(gpu)), { profile: { maxComputeInvocationsPerWorkgroup: 128 } }));

  const faults = {
    "is other text now": `${SPIN} // edited`,
    "no longer compiles": SPIN.replace("junk * junk", "missing"),
    "no longer fits": SPIN.replace("size(64)", "size(1 << 20)"),
  };
  for (const [fault, wgsl] of Object.entries(faults)) {
    it(`loses a winner that ${fault}, and the result is right all along`, async () => {
      const document = JSON.parse(initialTuning);
      if (fault.startsWith("no longer")) document.entries[0].kernels = [fingerprint(wgsl)];
      const options = { initialTuning: JSON.stringify(document) };
      const change = (config) => (config === FAST ? { ...config, wgsl } : config);
      await withImport(async (gpu) => {
        const tunable = spinner(gpu, { change });
        while (entriesOf(gpu).length > 0) {
          const args = spinnerArgs(gpu);
          assert.strictEqual(tunable.run(args), SLOW);
          await assertContents(args.y, [2, 4, 6]);
        }
      }, options);
      await withImport((gpu) => gpu.rehearse(() => spinner(gpu, { change }).run(spinnerArgs(gpu))), options);
      await withImport(async (gpu) => assert.equal((await tune(gpu, { change })).source, "measured"), options);
    });
  }
});

describe("the entry of a tunable that calls elementwise", () => {
  let initialTuning;
  before(() =>
    withRuntime(WEBGPU, async (gpu) => {
      await doubler(gpu, "mixed").tune(spinnerArgs(gpu));
      initialTuning = gpu.exportTuning();
    }),
  );

  it("holds the app's texts, and none that Sluice generates", () => {
    const [{ kernels, statements }] = JSON.parse(initialTuning).entries;
    assert.deepEqual([kernels, statements], [[fingerprint(SPIN)], [fingerprint(DOUBLE)]]);
  });

  it("answers for the same statements, and not for edited ones", async () => {
    const withImport = (body) => withRuntime({ ...WEBGPU, initialTuning }, body);
    const reportFor = (edit) => withImport((gpu) => doubler(gpu, "mixed", edit).tune(spinnerArgs(gpu)));
    const edit = { statements: "y = x + x;" };
    assert.include(await reportFor({}), { source: "cache", best: ONCE });
    assert.include(await reportFor(edit), { source: "measured" });
    await withImport((gpu) => {
      assert.strictEqual(doubler(gpu, "mixed", edit).run(spinnerArgs(gpu)), OFTEN);
      assert.isEmpty(entriesOf(gpu));
    });
  });
});

describe("the default key", () => {
  for (const [name, argsOf] of Object.entries(DEVICE_KEY_ARGS)) {
    it(`is that of 0.1.0 for ${name}`, () =>
      withRuntime(WEBGPU, async (gpu) => {
        await gpu.tunable({ name, configs: [0], run() {} }).tune(argsOf(gpu));
        assert.equal(entriesOf(gpu)[0].key, releasedKeys[name]);
      }));
  }
});

describe("tuning in IndexedDB", () => {
  const done = (request) =>
    new Promise((resolve, reject) =>
      Object.assign(request, { onsuccess: () => resolve(request.result), onerror: reject }),
    );
  const clear = () => done(indexedDB.deleteDatabase(DATABASE));
  const sourceOf = (spec, options = {}) => withRuntime(options, async (gpu) => (await tune(gpu, spec)).source);
  beforeEach(clear);
  after(clear);

  it("is there for the next runtime, unless one of them opts out", async () => {
    assert.equal(await sourceOf({}, WEBGPU), "measured");
    assert.equal(await sourceOf({}), "measured");
    assert.equal(await sourceOf({}), "cache");
    await withRuntime(WEBGPU, (gpu) => assert.isEmpty(entriesOf(gpu)));
  });

  it("keeps the work of two runtimes that write at once", async () => {
    const both = () => Promise.all(["one", "other"].map((name) => sourceOf({ name })));
    assert.deepEqual([...(await both()), ...(await both())], ["measured", "measured", "cache", "cache"]);
  });

  it("forgets a winner that was dropped", async () => {
    await sourceOf({});
    const change = (config) => ({ ...config, wgsl: `${SPIN} ` });
    await withRuntime({}, (gpu) => void spinner(gpu, { change }).run(spinnerArgs(gpu)));
    let stored;
    do stored = await withRuntime({}, entriesOf);
    while (stored.length > 0);
  });

  const refuse = (name) => () => {
    throw new DOMException("refused", name);
  };
  const abort = (put, ...args) => {
    const request = put(...args);
    request.transaction.abort();
  };
  const faults = {
    "is forbidden": [IDBFactory.prototype, "open", refuse("SecurityError")],
    "never answers": [IDBFactory.prototype, "open", () => ({})],
    "is full": [IDBObjectStore.prototype, "put", refuse("QuotaExceededError")],
    "aborts the write": [IDBObjectStore.prototype, "put", abort],
  };
  for (const [fault, patch] of Object.entries(faults)) {
    it(`fails no run where storage ${fault}`, async () => {
      assert.equal(await withPatch(...patch, () => sourceOf({})), "measured");
    });
  }

  it("passes over damaged records, and reads the sound ones beside them", async () => {
    await sourceOf({});
    const database = await done(indexedDB.open(DATABASE));
    const store = database.transaction("tuning", "readwrite").objectStore("tuning");
    const [[key], [text]] = await Promise.all([store.getAllKeys(), store.getAll()].map(done));
    const damaged = [text.slice(0, 99), text.replace('"kernels":[', '"kernels":[7,'), "null", 7, new Uint8Array(3)];
    await Promise.all(damaged.map((record, index) => done(store.put(record, `${key}${index}`))));
    database.close();
    assert.equal(await sourceOf({}), "cache");
  });

  it("mends a database that has lost its store", async () => {
    (await done(indexedDB.open(DATABASE, 7))).close();
    assert.deepEqual([await sourceOf({}), await sourceOf({})], ["measured", "cache"]);
  });
});
