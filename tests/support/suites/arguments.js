// Ordinary input in forms that a check by class, by name or by prototype could mistake for something else.
import { Float16Array as PolyfilledHalves } from "@petamoriken/float16";
import { assert } from "chai";
import { assertContents, assertRejects, assertThrows } from "../index.js";
import { ADD, COPY, COUNT, add, copyOf, declare, kernelWith } from "../kernels.js";
import { onRuntime, range, withRuntime } from "../runtimes.js";

const ONE = { threads: 1 };
const SUM_OF_STRUCT = kernelWith(
  `struct Pair { a: f32, b: f32 } ${declare("uniform", "pair", "Pair")}
  ${declare("storage, read_write", "out", "f32", 1)}`,
  "out = pair.a + pair.b;",
);
const LAST_OF_ARRAY = kernelWith(
  `${declare("storage", "list", "array<f32>")} ${declare("storage, read_write", "out", "f32", 1)}`,
  "out = list[arrayLength(&list) - 1];",
);
const STAND_INS = {
  pair: ({ pair, out }) => void (out[0] = pair.a + pair.b),
  last: ({ list, out }) => void (out[0] = list[list.length - 1]),
};

function lastOf(gpu, list) {
  const out = gpu.zeros("f32", 1);
  gpu.kernel(LAST_OF_ARRAY, { label: "last" }).launch({ list, out }, ONE);
  return out;
}

export function argumentsSuite({ describe, it }, given) {
  const defaults = { ...given, ...(given.standIns && { standIns: { ...given.standIns, ...STAND_INS } }) };
  const test = onRuntime(it, defaults);

  describe("arguments that inherit", () => {
    class Settings {
      k = 1;
      constructor(x) {
        this.x = x;
      }
      get unknown() {
        return 5;
      }
    }
    const forms = {
      "an unknown name": (x) => ({ __proto__: { unknown: 5 }, k: 1, x }),
      "an unknown name beside known ones": (x) => ({ __proto__: { unknown: 5, k: 1 }, x }),
      "an unknown getter from their class": (x) => new Settings(x),
      nothing: (x) => ({ __proto__: null, k: 1, x }),
    };
    for (const [what, argsFor] of Object.entries(forms)) {
      test(`${what} are accepted, and an unknown name of their own is not, cold or compiled`, async (gpu) => {
        const [kernel, x] = [gpu.kernel(ADD), gpu.zeros("f32", 1)];
        for (const total of [1, 2]) {
          assertThrows(() => kernel.launch(Object.assign(argsFor(x), { typo: 1 }), ONE), "invalid-argument", /"typo"/);
          kernel.launch(argsFor(x), ONE);
          await assertContents(x, [total]);
        }
      });
    }
  });

  describe("an instance of the app's class whose name begins with GPU", () => {
    const instanceOf = (name, fields) => Object.assign(new { [name]: class {} }[name](), fields);

    for (const name of ["GPUParams", "GPUBufferSettings", "GPUTextureOptions"]) {
      test(`serves as a uniform, as arguments and as a grid: ${name}`, async (gpu) => {
        const [kernel, out] = [gpu.kernel(SUM_OF_STRUCT, { label: "pair" }), gpu.zeros("f32", 1)];
        for (const a of [1, 2]) {
          kernel.launch(instanceOf(name, { pair: instanceOf(name, { a, b: 10 }), out }), instanceOf(name, ONE));
          await assertContents(out, [10 + a]);
        }
        assert.deepEqual(
          kernel.bindings.pair.pack(instanceOf(name, { a: 1, b: 2 })),
          kernel.bindings.pair.pack({ a: 1, b: 2 }),
        );
      });
    }

    it("serves as options and as constants", () =>
      withRuntime(
        instanceOf("GPUOptions", { ...defaults, ...(defaults.backend && { builtins: "cpu" }) }),
        async (gpu) => {
          const options = (fields) => instanceOf("GPUOptions", fields);
          const sized = "override N = 1u; @compute @workgroup_size(N) fn main() {}";
          assert.deepEqual(gpu.kernel(sized, options({ constants: options({ N: 8 }) })).workgroupSize, [8, 1, 1]);
          await assertContents(gpu.reduce(gpu.from([1, 2, 3, 4]), "sum", options({ segment: 2 })), [3, 7]);
          assert.isEmpty((await gpu.rehearse(() => {}, options({ tune: false }))).tuned);
        },
      ));
  });

  describe("a polyfilled Float16Array", () => {
    const VALUES = [1, -2, 0.5, 65504];
    const BITS = [0x3c00, 0xc000, 0x3800, 0x7bff];
    const halves = () => new PolyfilledHalves(VALUES);

    test("is uploaded as f16, whole or in part", async (gpu) => {
      const written = gpu.zeros("f16", 4);
      written.write(halves());
      for (const x of [gpu.from(halves()), gpu.from(halves(), "f16"), gpu.fromBytes(halves(), "f16"), written]) {
        assert.equal(x.dtype, "f16");
        await assertContents(x.as("u16"), BITS);
      }
      await assertContents(gpu.from(halves().subarray(1, 3)).as("u16"), BITS.slice(1, 3));
    });

    test("takes a read", async (gpu) => {
      const into = new PolyfilledHalves(4);
      assert.strictEqual(await gpu.from(BITS, "u16").as("f16").read(into), into);
      assert.deepEqual([...into], VALUES);
    });

    test("serves as a plain value, short or long", async (gpu) => {
      for (const length of [3, 2000])
        await assertContents(lastOf(gpu, new PolyfilledHalves(range(length))), [length - 1]);
    });

    test("is not taken for another dtype", (gpu) => {
      assertThrows(() => gpu.from(halves(), "u16"), "invalid-argument", /u16/);
      assertThrows(() => gpu.zeros("f32", 4).write(halves()), "invalid-argument", /f32/);
    });
  });

  describe("a view of a SharedArrayBuffer", () => {
    test("is uploaded as it was at the call, is a plain value, and takes a read, at every size", async (gpu) => {
      for (const length of [3, 300, 5000, 300_000]) {
        const shared = new Float32Array(new SharedArrayBuffer(4 * length + 8), 4, length);
        const expected = Float32Array.from(range(length));
        shared.set(expected);
        const written = gpu.empty("f32", length);
        written.write(shared);
        const [uploads, last] = [[gpu.from(shared), gpu.fromBytes(shared, "f32"), written], lastOf(gpu, shared)];
        for (const x of uploads) {
          await x.read(shared.fill(-1));
          assert.isTrue(shared.every((value, index) => value === expected[index]));
        }
        await assertContents(last, [length - 1]);
      }
    });
  });

  describe("a refusal names its cause", () => {
    test("for a bigint", (gpu) => {
      const x = gpu.zeros("f32", 1);
      const calls = [
        () => gpu.from([1n]),
        () => gpu.from([1n], "u32"),
        () => gpu.zeros("f32", 1n),
        () => x.write([1n]),
        () => x.write([1], 0n),
        () => x.fill(1n),
        () => x.view(0n),
        () => add(gpu, x, 1n),
        () => gpu.kernel(ADD).launch({ k: 1, x }, { threads: 1n }),
        () => gpu.gemm(x, x, { m: 1n, n: 1, k: 1 }),
        () => gpu.elementwise("x = a;", { x, a: 1n }),
      ];
      for (const call of calls) assertThrows(call, "invalid-argument", /bigint|\dn\b/i);
    });

    test("for a proxy of a buffer, as an argument", (gpu) => {
      const x = gpu.zeros("f32", 3);
      const proxy = new Proxy(gpu.zeros("f32", 3), {});
      const calls = [
        () => add(gpu, proxy, 1),
        () => add(gpu, x, proxy),
        () => gpu.kernel(ADD).launch({ k: 1, x }, { indirectWorkgroups: new Proxy(gpu.zeros("u32", 3), {}) }),
        () => x.copyFrom(proxy),
        () => gpu.reduce(proxy, "sum"),
        () => gpu.scan(x, { out: proxy }),
        () => gpu.sort(proxy),
        () => gpu.gemm(x, proxy, { m: 1, n: 1, k: 3 }),
        () => gpu.elementwise("x = a;", { x, a: proxy }),
      ];
      for (const call of calls) assertThrows(call, "invalid-argument", /proxy/i);
    });

    test("for a proxy of a buffer or of the runtime, whose method is called", async (gpu) => {
      const x = gpu.from([1]);
      const [buffer, runtime] = [new Proxy(x, {}), new Proxy(gpu, {})];
      const calls = [
        () => buffer.length,
        () => buffer.view(0),
        () => buffer.clone(),
        () => buffer.fill(2),
        () => buffer.write([2]),
        () => runtime.properties,
        () => runtime.from([1]),
        () => runtime.zeros("f32", 1),
        () => runtime.kernel(ADD),
        () => runtime.scope(() => {}),
        () => runtime.reduce(x, "sum"),
        () => runtime.stats(),
      ];
      for (const call of calls) assertThrows(call, "invalid-argument", /proxy/i);
      for (const start of [() => buffer.read(), () => runtime.sync(), () => runtime.trace(() => {})]) {
        await assertRejects(start(), "invalid-argument", /proxy/i);
      }
      await assertContents(x, [1]);
    });
  });

  describe("a tunable's args may hold what its run never uses:", () => {
    const fail = () => assert.fail("the app's own getter");
    const extras = {
      "a getter that throws": () => Object.defineProperty({}, "broken", { get: fail, enumerable: true }),
      "an instance whose getter throws": () =>
        new (class {
          get broken() {
            return fail();
          }
        })(),
      "a revoked proxy": () => {
        const { proxy, revoke } = Proxy.revocable({}, {});
        revoke();
        return { proxy };
      },
      "a detached array": () => {
        const samples = new Float32Array(1000);
        structuredClone(samples.buffer, { transfer: [samples.buffer] });
        return { samples };
      },
      "an array longer than a plain value may be": () => ({ history: Array(2 ** 26) }),
    };
    for (const [what, makeExtra] of Object.entries(extras)) {
      test(what, async (gpu) => {
        const tunable = gpu.tunable({ name: "add", configs: [1, 2], run: (_, { x }) => add(gpu, x, 1) });
        const x = gpu.zeros("f32", 1);
        for (const args of [Object.assign(makeExtra(), { x }), { x, app: { state: [makeExtra()] } }]) {
          tunable.run(args);
          assert.oneOf(tunable.best(args), [undefined, 1, 2]);
          assert.oneOf((await tunable.tune(args)).best, [1, 2]);
        }
        await assertContents(x, [2]);
      });
    }
  });

  describe("a kernel whose first launch had an oversized grid", () => {
    it("then launches as one that never had", async () => {
      const profile = { maxComputeWorkgroupsPerDimension: 2 };
      const laterLaunches = (firstGrid) =>
        withRuntime({ ...defaults, profile }, async (gpu) => {
          const [kernel, groups] = [gpu.kernel(COUNT), gpu.zeros("u32", 1)];
          for (const workgroups of [firstGrid, 1]) kernel.launch({ groups }, { workgroups });
          await assertContents(groups, [firstGrid + 1]);
          const before = gpu.stats();
          range(20, () => kernel.launch({ groups }, { workgroups: 2 }));
          const { pendingLaunches } = gpu.properties;
          await assertContents(groups, [firstGrid + 41]);
          const growth = ["submits", "pipelinesCompiled", "bindGroupsCreated"].map(
            (name) => gpu.stats()[name] - before[name],
          );
          return { isCompiled: kernel.isCompiled, pendingLaunches, growth };
        });
      assert.deepEqual(await laterLaunches(5), await laterLaunches(1));
    });
  });

  describe("stats().viewCopies", () => {
    test("counts the views that a launch has to copy, and no others", async (gpu) => {
      const [x, y] = [gpu.from(range(256)), gpu.zeros("f32", 256)];
      const copy = (src, dst) => gpu.kernel(COPY).launch({ src, dst }, ONE);
      const copiesFor = (src, dst) => {
        const before = gpu.stats().viewCopies;
        copy(src, dst);
        return gpu.stats().viewCopies - before;
      };
      assert.equal(gpu.stats().viewCopies, 0);
      await gpu.rehearse(() => copy(x.view(1), y));
      assertThrows(() => copy(x.view(1), x), "aliasing");
      copyOf(gpu, x).copyFrom(y.view(1));
      assert.equal(gpu.stats().viewCopies, 0);
      assert.equal(copiesFor(x.view(64), y.view(128)), 0);
      assert.equal(copiesFor(x.view(1), y), 1);
      assert.equal(copiesFor(x.view(0, 64), x.view(64, 64)), 1);
      assert.isAtLeast(copiesFor(x, y.view(1)), 1);
    });
  });
}
