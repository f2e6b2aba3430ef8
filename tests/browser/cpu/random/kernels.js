// Random programs for `assertMatches`: well typed, sure to end, free of races, and all in integers.
import { range } from "../../../support/runtimes.js";
import { chance } from "../chance.js";
import { expression } from "./expressions.js";
import { DECLARE_STATE, block, call, partsOfState, within } from "./statements.js";

const FUNCTION_COUNT = 2;
/** How deeply the statements of each phase nest. A software GPU's time to compile grows quickly with that. */
const PHASE_DEPTHS = [3, 1];

const GLOBALS = `${DECLARE_STATE}
@group(1) @binding(0) var<storage, read_write> totals: array<atomic<u32>>;
var<workgroup> tallies: array<atomic<u32>, 3>;
var<workgroup> tile: array<u32, GROUP_SIZE>;
var<private> kept: State;
var<private> trail: u32;
var<private> ownGroup: u32;
fn stateOf(a: u32, b: u32) -> State {
  return State(a, vec2i(vec2(b, a >> 20)), array(b, a ^ b, a % 7, b >> 9), vec3(a * b, b % 40, a + b), i32(b) >> 13);
}
fn emitState(s: State) {
  emit(s.count); emit(u32(s.offset.x)); emit(u32(s.offset.y)); emit(u32(s.level));
  emit(s.list[0] + 3 * s.list[1] + 5 * s.list[2] + 7 * s.list[3]); emit(dot(s.axis, vec3(1, 3, 5)));
}`;

const word = (wgsl) => ({ wgsl, type: "u32" });

function randomFunction(random, name, outer) {
  const parameters = [word("a"), { wgsl: "b", type: "vec2i" }, ...partsOfState("(*given)")];
  const scope = within(outer, { returns: true }, ...parameters);
  return `fn ${name}(given: ptr<function, State>, a: u32, b: vec2i) -> u32 {
  var state = stateOf(a, u32(b.x));
${block(random, scope, 2, 2)}
  return ${expression(random, scope, "u32")};
}`;
}

/** A thread writes only its own cell of the tile, between barriers, and outside those may read any. */
function randomPhase(random, outer, depth) {
  const scope = within(outer, {});
  const phase = `${call(random, scope)}
{
${block(random, scope, depth)}
}
let sent = ${expression(random, scope, "u32")};
workgroupBarrier();
tile[local] = sent + trail;
workgroupBarrier();`;
  return random.below(3) === 0 ? `for (var turn = 0u; turn <= group; turn++) {\n${phase}\n}` : `{\n${phase}\n}`;
}

export function randomProgram(seed) {
  const random = chance(seed);
  let nameCount = 0;
  const values = [...partsOfState("state"), ...partsOfState("kept")];
  const base = { values, newName: () => `v${nameCount++}` };
  const names = range(FUNCTION_COUNT, (index) => `step${index}`);
  const functions = names.map((name, index) =>
    randomFunction(random, name, { ...base, functions: names.slice(0, index) }),
  );
  const scope = within(base, { functions: names }, ...["x", "y", "local", "tile[#16]"].map(word));
  return {
    declarations: [GLOBALS, ...functions].join("\n"),
    args: (gpu) => ({ totals: gpu.zeros("u32", 9) }),
    body: `ownGroup = group;
var state = stateOf(x, y);
kept = stateOf(y, x);
${PHASE_DEPTHS.map((depth) => randomPhase(random, scope, depth)).join("\n")}
storageBarrier();
emit(trail); emit(tile[local ^ 1]); emitState(state); emitState(kept);
for (var i = 0u; i < 3; i++) { emit(atomicLoad(&tallies[i])); emit(atomicLoad(&totals[3 * group + i])); }`,
  };
}
