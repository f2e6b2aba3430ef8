import { assert } from "chai";
import { coldAndWarm } from "../graphs.js";
import { assertContents, assertRejects, assertThrows } from "../index.js";
import { ADD, COUNT } from "../kernels.js";
import { onRuntime, range } from "../runtimes.js";

/** Each thread notes what it sees of the grid, in four words. */
const PROBE = `
@group(0) @binding(0) var<storage, read_write> seen: array<vec4u>;
@compute @workgroup_size(4) fn probe(
  @builtin(global_invocation_id) id: vec3u,
  @builtin(workgroup_id) group: vec3u,
  @builtin(num_workgroups) groups: vec3u,
) {
  seen[id.x] = vec4u(id.x + id.y + id.z, group.x, groups.x, groups.y * groups.z);
}`;

/** Adds 1 to `count` for each workgroup. */
const GROW = `
@group(0) @binding(0) var<storage, read_write> count: atomic<u32>;
@compute @workgroup_size(1) fn grow() { atomicAdd(&count, 1u); }`;

const SWAP = `
@group(0) @binding(0) var<storage, read_write> x: array<f32>;
var<workgroup> pair: array<f32, 2>;
@compute @workgroup_size(2) fn swap_pairs(@builtin(global_invocation_id) id: vec3u) {
  pair[id.x % 2] = x[id.x];
  workgroupBarrier();
  x[id.x] = pair[1 - id.x % 2];
}`;

const probed = (workgroups) => range(4 * workgroups, (id) => [id, id >> 2, workgroups, 1]).flat();

const standIns = {
  probe: ({ seen }, [x]) => seen.set(probed(x)),
  swap_pairs: ({ x }, [pairs]) => range(pairs, (pair) => x.subarray(2 * pair, 2 * pair + 2).reverse()),
  grow: ({ count }, [x]) => void (count[0] += x),
};

export function countGridsSuite({ describe, it }, defaults) {
  const test = onRuntime(it, { ...defaults, standIns: { ...defaults.standIns, ...standIns } });

  async function assertProbe(seen, workgroups) {
    const expected = probed(workgroups);
    await assertContents(seen, [...expected, ...Array(seen.length - expected.length).fill(0)]);
  }

  describe("a grid from a count", () => {
    const profiles = {
      "in one dispatch": undefined,
      "past the limit on workgroups": { maxComputeWorkgroupsPerDimension: 3 },
      "in compatibility mode": "webgpu-compatibility",
    };
    for (const [where, profile] of Object.entries(profiles)) {
      test(`has the count's threads, rounded up, and at most the maximum, ${where}`, { profile }, async (gpu) => {
        const counts = gpu.zeros("u32", 100);
        // Each count, with the workgroups that it gives under a maximum of 38.
        const cases = { 0: 0, 1: 1, 4: 1, 12: 3, 13: 4, 25: 7, 38: 10, 41: 10, 0xffffffff: 10 };
        const launches = Object.entries(cases).map(([count, workgroups], index) => {
          const [seen, threads] = [gpu.zeros("u32", 4 * 48), counts.view(9 * index)];
          threads.write([Number(count)]);
          gpu.kernel(PROBE).launch({ seen }, { threads, maxThreads: 38 });
          threads.write([5]);
          return assertProbe(seen, workgroups);
        });
        await Promise.all(launches);
        assert.include(gpu.stats(), { launches: launches.length, viewCopies: 0 });
      });
    }

    test("works past the device's own limit on workgroups", { profile: "webgpu-default" }, async (gpu) => {
      const [groups, threads] = [gpu.zeros("u32", 1), gpu.from([70_001], "u32")];
      gpu.kernel(COUNT).launch({ groups }, { threads, maxThreads: 200_000 });
      await assertContents(groups, [70_001]);
    });

    test("runs only the count's workgroups, whether the maximum is small or large", async (gpu) => {
      for (const maxThreads of [16_384, 16_385]) {
        const [groups, threads] = [gpu.zeros("u32", 1), gpu.from([77], "u32")];
        gpu.kernel(COUNT).launch({ groups }, { threads, maxThreads });
        await assertContents(groups, [77]);
      }
    });

    const oneUniform = { profile: { maxUniformBuffersPerShaderStage: 1 } };
    test("suits a kernel that has no uniform to spare", oneUniform, async (gpu) => {
      const x = gpu.zeros("f32", 65);
      gpu.kernel(ADD).launch({ k: 1, x }, { threads: gpu.from([1], "u32"), maxThreads: 65 });
      await assertContents(x.view(63), [1, 0]);
    });

    test("suits a kernel with barriers", async (gpu) => {
      const [x, threads] = [gpu.from([1, 2, 3, 4, 5, 6]), gpu.from([3], "u32")];
      gpu.kernel(SWAP).launch({ x }, { threads, maxThreads: 6 });
      await assertContents(x, [2, 1, 4, 3, 5, 6]);
    });

    const oneEach = { profile: { maxComputeWorkgroupsPerDimension: 1 } };
    test("is fixed before the kernel runs, which may write the count", oneEach, async (gpu) => {
      const count = gpu.from([3], "u32");
      range(4, () => gpu.kernel(GROW).launch({ count }, { threads: count, maxThreads: 40 }));
      await assertContents(count, [48]);
    });

    test("launches nothing with a maximum of 0", async (gpu) => {
      gpu.kernel(PROBE).launch({ seen: gpu.zeros("u32", 0) }, { threads: gpu.from([9], "u32"), maxThreads: 0 });
      assert.equal(gpu.stats().launches, 0);
    });

    test("is counted anew at each launch of a graph, which creates nothing", oneEach, async (gpu) => {
      const start = gpu.zeros("u32", 1);
      const graph = gpu.capture(() => {
        const [count, seen] = [gpu.empty("u32", 1), gpu.zeros("u32", 4 * 16)];
        count.copyFrom(start);
        gpu.kernel(GROW).launch({ count }, { threads: start, maxThreads: 8 });
        gpu.kernel(PROBE).launch({ seen }, { threads: count, maxThreads: 16 });
        return seen;
      });
      const created = [];
      await coldAndWarm(gpu, async (round) => {
        start.write([[5, 0, 3][round]]);
        graph.launch();
        await assertProbe(graph.result, [3, 0, 2][round]);
        created.push([gpu.stats().buffersCreated, gpu.stats().bindGroupsCreated]);
      });
      assert.deepEqual(created.slice(1), [created[0], created[0]]);
    });

    test("is one launch to a rehearsal, which compiles all that it needs, and to a trace", async (gpu) => {
      const [seen, threads] = [gpu.zeros("u32", 16), gpu.from([1], "u32")];
      const launch = () => gpu.kernel(PROBE).launch({ seen }, { threads, maxThreads: 4 });
      assert.deepEqual(await gpu.rehearse(launch), { launches: 1, peakBytes: 0, tuned: [] });
      const { pipelinesCompiled } = gpu.stats();
      const { entries } = await gpu.trace(launch);
      assert.deepEqual(
        entries.map(({ gpuMs: _, ...entry }) => entry),
        [
          { kind: "launch", label: "probe", workgroups: "indirect", reads: ["threads"], writes: ["seen"] },
          { kind: "submit", cause: "trace" },
        ],
      );
      assert.include(gpu.stats(), { pipelinesCompiled, handles: 2 });
      assert.lengthOf(
        gpu.poolBuffers().filter(({ isInUse }) => isInUse),
        2,
      );
    });

    test("passes on what is wrong with the count", async (gpu) => {
      const [seen, threads] = [gpu.zeros("u32", 16), gpu.capture(() => gpu.zeros("u32", 1)).result];
      gpu.kernel(PROBE).launch({ seen }, { threads, maxThreads: 4 });
      await assertRejects(seen.read(), "not-executed");
    });

    test("is refused unless it is a live buffer of u32 with a maximum", (gpu) => {
      const [x, threads, disposed] = [gpu.zeros("f32", 4), gpu.zeros("u32", 1), gpu.zeros("u32", 1)];
      disposed.dispose();
      const refusals = [
        [{ threads }, "invalid-argument", /give maxThreads where/],
        [{ threads: 4, maxThreads: 4 }, "invalid-argument", /maxThreads only where/],
        [{ workgroups: threads, maxThreads: 4 }, "invalid-argument", /a count/],
        [{ maxThreads: 4 }, "invalid-argument", /exactly one/],
        [{ threads, maxThreads: 1.5 }, "invalid-argument", /maxThreads/],
        [{ threads, maxThreads: -1 }, "invalid-argument", /maxThreads/],
        [{ threads, maxThreads: 2 ** 32 + 1 }, "limit", /number of threads/],
        [{ threads: x, maxThreads: 4 }, "invalid-argument", /at least 1 u32/],
        [{ threads: threads.view(1), maxThreads: 4 }, "invalid-argument", /at least 1 u32/],
        [{ threads: disposed, maxThreads: 4 }, "disposed", /grid/],
      ];
      for (const [grid, ...error] of refusals) assertThrows(() => gpu.kernel(ADD).launch({ k: 1, x }, grid), ...error);
      assert.equal(gpu.stats().launches, 0);
    });
  });
}
