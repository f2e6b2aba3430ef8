// WGSL promises neither which threads share a subgroup nor where they converge. So each thread also records who ran the
// operations with it, and the references go by that. Only the CPU backend is held to particular company.
import { assert } from "chai";
import { range } from "../../../support/runtimes.js";
import { chance } from "../chance.js";
import { assertNone } from "../compare.js";
import { SCALARS, partsOf } from "../scalars.js";

const GROUPS = 2;
const HEADER = ["1u", "lane", "width", "subgroupMin(thread)"];

/** Sums and products of the floats are exact in any order, and the integers are odd so that products are not zero. */
function valueOf(scalar, random) {
  if (scalar === "f32") return random.pick([1, -1, 2, -2, 0.5, -0.5]);
  if (scalar === "f16") return random.below(16) === 0 ? random.pick([2, 0.5]) : random.pick([1, -1]);
  return SCALARS[scalar].narrow(random.word() | 1);
}

function sourceOf({ type, operations, path, size }) {
  const { scalar, paths } = partsOf(type);
  const { load, store } = SCALARS[scalar];
  const words = Object.keys(operations).flatMap((_, index) => paths.map((part) => store(`r${index}${part}`)));
  const statements = `
    ${Object.keys(operations)
      .map((expression, index) => `let r${index} = ${expression};`)
      .join("\n")}
    records[thread] = array(${[...HEADER, ...words].join(", ")});`;
  return `enable subgroups; ${scalar === "f16" ? "enable f16;" : ""}
    diagnostic(off, subgroup_uniformity);
    @group(0) @binding(0) var<storage> turns: array<u32>;
    @group(0) @binding(1) var<storage> values: array<array<u32, ${paths.length}>>;
    @group(0) @binding(2) var<storage, read_write> records: array<array<u32, ${HEADER.length + words.length}>>;
    @compute @workgroup_size(${size}) fn main(
      @builtin(workgroup_id) group: vec3u,
      @builtin(local_invocation_index) local: u32,
      @builtin(subgroup_invocation_id) lane: u32,
      @builtin(subgroup_size) width: u32,
    ) {
      let thread = group.x * ${size.join(" * ")} + local;
      let turn = turns[thread];
      let v = ${type}(${paths.map((_, index) => load(`values[thread][${index}]`)).join(", ")});
      ${path.around(statements)}
    }`;
}

/** Gives, for each thread, its inputs and what it recorded. Threads with one `leader` ran the operations together. */
async function runThreads(gpu, trial) {
  const { scalar, paths } = partsOf(trial.type);
  const random = chance(3);
  const groupSize = trial.size.reduce((a, b) => a * b);
  const count = GROUPS * groupSize;
  const turns = range(count, () => random.below(6));
  const values = range(count, () => paths.map(() => valueOf(scalar, random)));
  const stride = HEADER.length + Object.keys(trial.operations).length * paths.length;
  const records = gpu.zeros("u32", count * stride);
  const inputs = { turns: gpu.from(turns, "u32"), values: gpu.from(values.flat().map(SCALARS[scalar].toWord), "u32") };
  gpu.kernel(sourceOf(trial)).launch({ ...inputs, records }, { workgroups: GROUPS });
  const words = await records.read();
  return range(count, (thread) => {
    const [hasRun, lane, width, leader, ...results] = words.subarray(thread * stride, (thread + 1) * stride);
    const place = { thread, local: thread % groupSize, party: trial.path.partyOf(turns[thread]) };
    assert.equal(hasRun === 1, place.party !== undefined, `whether thread ${thread} ran`);
    return { ...place, lane, width, leader, value: values[thread], results: results.map(SCALARS[scalar].ofWord) };
  }).filter(({ party }) => party !== undefined);
}

function assertResults(threads, { type, operations }, who) {
  const { paths } = partsOf(type);
  const lanesByLeader = new Map();
  for (const { leader, lane, width, value } of threads) {
    if (!lanesByLeader.has(leader))
      lanesByLeader.set(
        leader,
        range(paths.length, () => new Array(width).fill()),
      );
    value.forEach((component, part) => (lanesByLeader.get(leader)[part][lane] = component));
  }
  const mismatches = Object.entries(operations).flatMap(([expression, reference], index) => {
    const checks = threads.flatMap(({ thread, lane, width, leader, results }) =>
      lanesByLeader.get(leader).map((lanes, part) => {
        const [actual, expected] = [results[index * paths.length + part], reference({ lanes, lane, width })];
        return { thread, lane, lanes, actual, expected };
      }),
    );
    const wrong = checks.find(({ actual, expected }) => expected !== undefined && actual !== expected);
    if (checks.every(({ expected }) => expected === undefined)) return [`${expression} was never determinate`];
    if (!wrong) return [];
    return [
      `${expression} of ${type}: ${who} gave ${wrong.actual}, not ${wrong.expected}, in ${JSON.stringify(wrong)}`,
    ];
  });
  assertNone(mismatches);
}

/** A trial has the `type` of the values, the `operations`, their `path`, and the workgroup's `size` as a list. */
export async function assertOnDevice(gpu, trial) {
  assertResults(await runThreads(gpu, trial), trial, "the device");
}

export async function assertOnCpu(gpu, subgroupSize, trial) {
  const threads = await runThreads(gpu, trial);
  const leaders = new Map();
  for (const { thread, local, party, lane, width, leader } of threads) {
    const company = `${thread - (local % subgroupSize)} ${party}`;
    if (!leaders.has(company)) leaders.set(company, thread);
    const expected = { lane: local % subgroupSize, width: subgroupSize, leader: leaders.get(company) };
    assert.deepEqual({ lane, width, leader }, expected, `the place of thread ${thread} at width ${subgroupSize}`);
  }
  assertResults(threads, trial, `the CPU at width ${subgroupSize}`);
}
