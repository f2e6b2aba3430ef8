// Runs a kernel's body on both sides, and compares what each thread emits, exactly.
//
// A body sees its `thread`, `group` and `local` numbers and two seeded words `x` and `y`, and calls `emit(u32)`.
import { assert } from "chai";
import { range } from "../../support/runtimes.js";
import { chance } from "./chance.js";
import { assertSame, withBoth } from "./compare.js";

const GROUPS = 3;
const GROUP_SIZE = 16;
const THREADS = GROUPS * GROUP_SIZE;
/** The first slot counts a thread's values. */
const SLOTS = 128;
const SEEDS = chance(1).words(2 * THREADS);

export const sourceOf = ({ directives = "", declarations = "", body }) => `${directives}
const GROUPS = ${GROUPS}u;
const GROUP_SIZE = ${GROUP_SIZE}u;
const THREADS = ${THREADS}u;
@group(0) @binding(0) var<storage> seeds: array<vec2u>;
@group(0) @binding(1) var<storage, read_write> emitted: array<array<u32, ${SLOTS}>>;
var<private> emitter: u32;
var<private> emitCount: u32;
fn emit(value: u32) {
  emitCount++;
  emitted[emitter][0] = emitCount;
  emitted[emitter][min(emitCount, ${SLOTS - 1})] = value;
}
${declarations}
@compute @workgroup_size(GROUP_SIZE)
fn main(@builtin(workgroup_id) groupId: vec3u, @builtin(local_invocation_index) local: u32) {
  let group = groupId.x;
  let thread = group * GROUP_SIZE + local;
  emitter = thread;
  let x = seeds[thread].x;
  let y = seeds[thread].y;
${body}
}`;

async function run(gpu, program) {
  const emitted = gpu.zeros("u32", THREADS * SLOTS);
  const kernel = gpu.kernel(sourceOf(program), { constants: program.constants });
  kernel.launch({ seeds: gpu.from(SEEDS), emitted, ...program.args?.(gpu) }, { workgroups: GROUPS });
  return emitted.read();
}

function referenceOutput(reference) {
  const output = new Uint32Array(THREADS * SLOTS);
  for (const thread of range(THREADS)) {
    const values = reference(SEEDS[2 * thread], SEEDS[2 * thread + 1], thread);
    output.set([values.length, ...values], thread * SLOTS);
  }
  return output;
}

function placeOf(index) {
  const [thread, slot] = [Math.floor(index / SLOTS), index % SLOTS];
  const what = slot === 0 ? "the count of values" : `value ${slot}`;
  return `${what} of thread ${thread}, where x = ${SEEDS[2 * thread]} and y = ${SEEDS[2 * thread + 1]}`;
}

/**
 * A program that some device cannot run, or runs wrongly, says which ones can in `suits(runtime)`. It then needs a
 * `reference(x, y, thread)`, which gives the values of one thread.
 */
export async function assertMatches(onCpu, onDevice, program) {
  const { reference, suits = () => true } = program;
  const ofDevice = suits(onDevice) ? await run(onDevice, program) : undefined;
  const expected = reference ? referenceOutput(reference) : ofDevice;
  if (reference && ofDevice) assertSame(ofDevice, expected, placeOf, "the device");
  for (const thread of range(THREADS)) assert.closeTo(expected[thread * SLOTS], SLOTS / 2, SLOTS / 2 - 1, "values");
  assertSame(await run(onCpu, program), expected, placeOf);
}

export function itMatches(program) {
  it(program.title, () => withBoth((onCpu, onDevice) => assertMatches(onCpu, onDevice, program)));
}
