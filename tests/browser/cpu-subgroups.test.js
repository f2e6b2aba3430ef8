// The CPU backend at every width, and the device at its own if it has subgroups, meet the same references.
import { assertContents } from "../support/index.js";
import { WEBGPU, range, withRuntime } from "../support/runtimes.js";
import { has, withCpu } from "./cpu/compare.js";
import { partsOf } from "./cpu/scalars.js";
import { ELECTION, VOTES, operationsOn } from "./cpu/subgroups/operations.js";
import { PATHS } from "./cpu/subgroups/paths.js";
import { assertOnCpu, assertOnDevice } from "./cpu/subgroups/run.js";

const WIDTHS = [4, 8, 16, 32, 64, 128];
const OTHER_TYPES = ["i32", "f32", "f16", "vec2<u32>", "vec3<f32>", "vec4<i32>"];
const ON_WORDS = { ...operationsOn("u32"), ...VOTES };

function itMeetsReferences(title, options) {
  const trial = { type: "u32", operations: ON_WORDS, path: PATHS["in an if"], size: [256], ...options };
  it(title, async () => {
    await withRuntime(WEBGPU, async (gpu) => {
      if (has(gpu, "subgroups") && (trial.type !== "f16" || has(gpu, "shader-f16"))) await assertOnDevice(gpu, trial);
    });
    for (const subgroupSize of WIDTHS) await withCpu({ subgroupSize }, (gpu) => assertOnCpu(gpu, subgroupSize, trial));
  });
}

describe("the CPU backend's subgroup operations", () => {
  for (const [title, path] of Object.entries(PATHS)) {
    itMeetsReferences(`on u32 ${title}`, { path });
    itMeetsReferences(`elect one thread ${title}`, { path, operations: ELECTION });
  }
  for (const type of OTHER_TYPES)
    itMeetsReferences(`on ${type}`, { type, operations: operationsOn(partsOf(type).scalar) });
  itMeetsReferences("in a 3D workgroup that leaves its last subgroup short", {
    size: [10, 5, 3],
    path: PATHS["with all threads"],
  });
});

describe("the CPU backend numbers the subgroups of a workgroup", () => {
  const wgsl = `enable subgroups;
    @group(0) @binding(0) var<storage, read_write> out: array<vec2u>;
    @compute @workgroup_size(10, 5, 3) fn main(
      @builtin(local_invocation_index) local: u32,
      @builtin(subgroup_id) subgroup: u32,
      @builtin(num_subgroups) count: u32,
    ) {
      out[local] = vec2(subgroup, count);
    }`;
  for (const subgroupSize of WIDTHS) {
    it(`at width ${subgroupSize}`, () =>
      withCpu({ subgroupSize }, (gpu) => {
        const out = gpu.empty("u32", 2 * 150);
        gpu.kernel(wgsl).launch({ out }, { workgroups: 1 });
        const expected = range(150, (local) => [Math.floor(local / subgroupSize), Math.ceil(150 / subgroupSize)]);
        return assertContents(out, expected.flat());
      }));
  }
});
