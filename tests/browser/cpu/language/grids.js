// What the threads of a grid see of it.
import { assert } from "chai";
import { assertSame, withBoth } from "../compare.js";

const FIELDS = ["global", "local", "group", "groups"].flatMap((name) => [..."xyz"].map((axis) => `${name}.${axis}`));
const RECORD = [...FIELDS, "index"];
const MAX_THREADS = 1024;

const RECORD_IDS = `
override WIDTH = 4u;
override HEIGHT = 1u;
override DEPTH = 1u;
struct Ids { @builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) local: vec3u }
@group(0) @binding(0) var<storage, read_write> records: array<array<u32, ${RECORD.length}>>;
@group(0) @binding(1) var<storage, read_write> total: atomic<u32>;
@compute @workgroup_size(WIDTH, HEIGHT, DEPTH * 1)
fn main(
  @builtin(global_invocation_id) global: vec3u,
  ids: Ids,
  @builtin(num_workgroups) groups: vec3u,
  @builtin(local_invocation_index) index: u32,
) {
  let local = ids.local;
  let group = ids.group;
  let size = groups * vec3(WIDTH, HEIGHT, DEPTH);
  records[global.x + size.x * (global.y + size.y * global.z)] = array(${RECORD.join(", ")});
  atomicAdd(&total, 1);
}`;

const BLOCK = { WIDTH: 3, HEIGHT: 2, DEPTH: 5 };
const words = (gpu, ...values) => gpu.from(values, "u32");

/** `threads` is how many must run. */
export const GRIDS = {
  "workgroups in 3D": { constants: BLOCK, grid: () => ({ workgroups: [2, 4, 3] }), threads: 720 },
  "threads in 3D, rounded up": { constants: BLOCK, grid: () => ({ threads: [7, 3, 6] }), threads: 360 },
  "workgroups of one thread": { constants: { WIDTH: 1 }, grid: () => ({ workgroups: [3, 1, 2] }), threads: 6 },
  "large workgroups": { constants: { WIDTH: 16, HEIGHT: 8 }, grid: () => ({ workgroups: [1, 2] }), threads: 256 },
  "an indirect grid": { constants: BLOCK, grid: (gpu) => ({ indirectWorkgroups: words(gpu, 3, 2, 4) }), threads: 720 },
  "an empty indirect grid": { grid: (gpu) => ({ indirectWorkgroups: words(gpu, 3, 0, 4) }), threads: 0 },
  "a count": { grid: (gpu) => ({ threads: words(gpu, 37), maxThreads: 100 }), threads: 40 },
  "a count above its maximum": { grid: (gpu) => ({ threads: words(gpu, 500), maxThreads: 50 }), threads: 52 },
  "a count with a large maximum": { grid: (gpu) => ({ threads: words(gpu, 9), maxThreads: 2 ** 22 }), threads: 12 },
  "a count of zero": { grid: (gpu) => ({ threads: words(gpu, 0), maxThreads: 100 }), threads: 0 },
};

async function recordIds(gpu, { constants, grid, threads }) {
  const [records, total] = [gpu.zeros("u32", MAX_THREADS * RECORD.length), gpu.zeros("u32", 1)];
  gpu.kernel(RECORD_IDS, { constants }).launch({ records, total }, grid(gpu));
  assert.equal((await total.read())[0], threads, `the threads that ran on ${gpu.properties.backend}`);
  return records.read();
}

export function assertSameIds(grid) {
  const placeOf = (index) => `${RECORD[index % RECORD.length]} of thread ${Math.floor(index / RECORD.length)}`;
  return withBoth(async (onCpu, onDevice) => {
    const expected = await recordIds(onDevice, grid);
    assertSame(await recordIds(onCpu, grid), expected, placeOf);
  });
}
