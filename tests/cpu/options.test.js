import { assert } from "chai";
import { readFileSync } from "node:fs";
import { describe, it } from "node:test";
import { createRuntime } from "sluice-gpu";
import { cpu } from "sluice-gpu/cpu";
import { assertContents, assertRejects, assertThrows } from "../support/index.js";
import { range, withRuntime } from "../support/runtimes.js";
import { OVERRUN, overrun, run, shifted } from "./support/kernels.js";
import { assertFault, test, withCpu } from "./support/runtimes.js";
import { OUT, OUT_WORDS, main, markedLine, wgsl } from "./support/wgsl.js";

/** Each of these has one kind of fault and no other. */
const FAULTY = {
  "out-of-bounds": (gpu) => run(gpu, wgsl`${OUT} ${main(1)} { out[0] = out[id.x + 9]; }`),
  race: (gpu) => run(gpu, wgsl`${OUT} ${main(2)} { out[0] = f32(id.x); }`),
  uninitialized: (gpu) => gpu.empty("f32", 1).read(),
  nan: (gpu) => run(gpu, wgsl`${OUT} ${main(1)} { out[0] = out[1] / out[2]; }`),
  barrier: (gpu) => run(gpu, wgsl`${OUT} ${main(2)} { if lane == 0 { workgroupBarrier(); } out[lane] = 1; }`),
  endless: (gpu) => run(gpu, wgsl`${OUT} ${main(1)} { while out[0] == 0 { out[1] = 1; } }`),
  assert: (gpu) => run(gpu, wgsl`${OUT} ${main(1)} { out[0] = 1; // @assert(id.x == 1)${"\n"} }`),
};

describe("checks", () => {
  const cases = [
    [undefined, ["out-of-bounds", "race", "uninitialized"]],
    [{}, ["out-of-bounds", "race", "uninitialized"]],
    [false, []],
    [{ bounds: false }, ["race", "uninitialized"]],
    [{ races: false }, ["out-of-bounds", "uninitialized"]],
    [{ uninitialized: false }, ["out-of-bounds", "race"]],
    [{ nan: true }, ["out-of-bounds", "race", "uninitialized", "nan"]],
  ];
  for (const [checks, kinds] of cases) {
    const expected = [...kinds, "barrier", "endless", "assert"];
    test(`${JSON.stringify(checks)} finds ${expected.join(", ")}`, { checks, maxIterations: 100 }, async (gpu) => {
      for (const [kind, read] of Object.entries(FAULTY)) {
        await (expected.includes(kind) ? assertFault(read(gpu), { kind }) : read(gpu));
      }
    });
  }

  test("true finds what the default does", { checks: true }, async (gpu) => {
    for (const kind of ["out-of-bounds", "race", "uninitialized"]) await assertFault(FAULTY[kind](gpu), { kind });
  });

  test("false keeps an access out of bounds inside its binding", { checks: false }, async (gpu) => {
    const all = gpu.from(range(192, () => 7));
    const text = wgsl`${OUT} ${main(1)} { out[id.x + 4] = 1; out[i32(id.x) - 1] = 1; out[0] = out[id.x + 70]; }`;
    const inside = all.view(64, 4);
    inside.fill(1);
    assert.oneOf((await run(gpu, text, inside))[0], [0, 1]);
    await assertContents(all.view(0, 64), Array(64).fill(7));
    await assertContents(all.view(68), Array(124).fill(7));
  });

  test("nan lets a NaN of the input through, and an infinity", { checks: { nan: true } }, async (gpu) => {
    const x = gpu.from([NaN, 0, 2]);
    gpu.elementwise("x = 1 / x + 1;", { x });
    await assertContents(x, [NaN, Infinity, 1.5]);
  });
});

describe("maxIterations", () => {
  const COUNT = wgsl`${OUT} ${main(4)} {
    let rounds = out[id.x];
    for (var round = 0.0; round < rounds; round += 1) { out[id.x] += 1; } // <- fault
  }`;

  test("counts for each thread and each launch apart", { maxIterations: 1000 }, async (gpu) => {
    for (const _ of range(3)) {
      const counted = await run(gpu, COUNT, gpu.from(Array(16).fill(900)), { threads: 16 });
      assert.deepEqual([...counted], Array(16).fill(1800));
    }
    const fault = { kind: "endless", line: markedLine(COUNT), thread: [2, 0, 0] };
    await assertFault(run(gpu, COUNT, gpu.from([1, 1, 1100, 1])), fault);
  });

  test("by default allows a long loop, and ends an endless one in a large grid", async (gpu) => {
    assert.equal((await run(gpu, COUNT, gpu.from([1e6, 0, 0, 0])))[0], 2e6);
    const forever = gpu.from(Array(4096).fill(Infinity));
    await assertFault(run(gpu, COUNT, forever, { threads: 4096 }), { kind: "endless" });
  });
});

describe("seed", () => {
  const ticketsUnder = (seed, size) =>
    withCpu({ seed }, async (gpu) => {
      const text = wgsl`${OUT_WORDS} var<storage, read_write> next: atomic<u32>;
        ${main(size)} { out[id.x] = atomicAdd(&next, 1); }`;
      const out = gpu.empty("u32", 64);
      gpu.kernel(text).launch({ out, next: gpu.zeros("u32", 1) }, { threads: 64 });
      return [...(await out.read())];
    });

  for (const [what, size] of Object.entries({ workgroups: 1, threads: 64 })) {
    it(`picks the order of ${what}, and the same one each time`, async () => {
      const orders = new Set();
      for (const seed of [undefined, 0, 1, 2, 3]) {
        const tickets = await ticketsUnder(seed, size);
        assert.sameMembers(tickets, range(64));
        assert.deepEqual(await ticketsUnder(seed, size), tickets);
        orders.add(tickets.join());
      }
      assert.isAbove(orders.size, 1);
    });
  }
});

describe("subgroupSize", () => {
  const SUMS = wgsl`enable subgroups; ${OUT_WORDS}
    @compute @workgroup_size(128)
    fn main(@builtin(local_invocation_index) lane: u32, @builtin(subgroup_size) size: u32) {
      out[lane] = 1000 * size + subgroupAdd(1u);
    }`;

  for (const subgroupSize of [4, 8, 16, 32, 64, 128]) {
    test(`${subgroupSize} gives subgroups of that width`, { subgroupSize }, async (gpu) => {
      assert.include(gpu.properties.features, "subgroups");
      assert.include(gpu.properties, { subgroupMinSize: subgroupSize, subgroupMaxSize: subgroupSize });
      assert.deepEqual([...(await run(gpu, SUMS, gpu.empty("u32", 128)))], Array(128).fill(1001 * subgroupSize));
    });
  }

  test("is needed for the feature", (gpu) => void assertThrows(() => gpu.kernel(SUMS), "unsupported", /subgroups/));
});

describe("cpu", () => {
  const start = async (options) => createRuntime({ backend: cpu(options) });

  it("refuses bad options by name", async () => {
    const bad = {
      check: [false],
      checks: [1, "all", { race: false }, { bounds: "no" }],
      subgroupSize: [0, 2, 12, 256, "32"],
      seed: ["1", 0.5, NaN],
      maxIterations: [0, -1, 1.5, NaN, "9"],
      onPrint: [1, "console"],
    };
    for (const [name, values] of Object.entries(bad)) {
      for (const value of values) await assertRejects(start({ [name]: value }), "invalid-argument", new RegExp(name));
    }
    await assertRejects(start("fast"), "invalid-argument");
  });

  it("is not replaced by its name, nor by the function itself", async () => {
    for (const backend of ["cpu", cpu, {}])
      await assertRejects(createRuntime({ backend }), "invalid-argument", /backend/);
  });

  test(
    "takes its wasm from the app",
    { wasm: readFileSync(new URL(import.meta.resolve("sluice-gpu/sluice_cpu_bg.wasm"))) },
    (gpu) => assertContents(shifted(gpu, gpu.from([1, 2]), 0), [1, 2]),
  );

  it("gives a value that serves several runtimes, which stay apart", async () => {
    const backend = cpu();
    await withRuntime({ backend }, async (lasting) => {
      const x = lasting.from([1, 2]);
      await withRuntime({ backend }, async (brief) => {
        const [spoilt, sound] = [overrun(brief), shifted(lasting, x, 0)];
        await lasting.sync();
        await assertContents(sound, [1, 2]);
        await assertFault(spoilt.read(), OVERRUN);
      });
      await assertContents(shifted(lasting, x, 0), [1, 2]);
    });
  });
});
