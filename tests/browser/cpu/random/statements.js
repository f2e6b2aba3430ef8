// Random statements. Besides `values`, a scope has the `functions` that may be called, `newName`, and says whether it
// `isInLoop`, `canBreak`, and `returns` a value. Loops count to a small bound, and nothing assigns to their counters.
import { range } from "../../../support/runtimes.js";
import { NUMERIC_TYPES, condition, expression, indexBelow, place } from "./expressions.js";

export const DECLARE_STATE = "struct State { count: u32, offset: vec2i, list: array<u32, 4>, axis: vec3u, level: i32 }";

/** The parts of a State. "#4" stands for any index below 4. */
export function partsOfState(wgsl) {
  const parts = { count: "u32", offset: "vec2i", "list[#4]": "u32", axis: "vec3u", "axis[#3]": "u32", level: "i32" };
  const values = Object.entries(parts).map(([path, type]) => ({ wgsl: `${wgsl}.${path}`, type, isMutable: true }));
  return [...values, { wgsl, type: "State", isMutable: true }];
}

export const within = (scope, changes, ...values) => ({ ...scope, ...changes, values: [...scope.values, ...values] });

function declaration(random, scope) {
  const [name, type, keyword] = [scope.newName(), random.pick(NUMERIC_TYPES), random.pick(["let", "var"])];
  const value = () => expression(random, scope, type);
  const [text, added] = random.pick([
    () => [`${keyword} ${name} = ${value()};`, { wgsl: name, isMutable: keyword === "var" }],
    () => [`var ${name}: ${type};`, { wgsl: name, isMutable: true }],
    () => [
      `${keyword} ${name} = array(${value()}, ${value()});`,
      { wgsl: `${name}[#2]`, isMutable: keyword === "var" },
    ],
    () => {
      const whole = place(random, scope, "State", true);
      const member = { u32: `list[${indexBelow(random, scope, 4)}]`, i32: "level", vec3u: "axis", vec2i: "offset" }[
        type
      ];
      return [`let ${name} = &${whole}.${member};`, { wgsl: `(*${name})`, isMutable: true }];
    },
  ])();
  scope.values.push({ ...added, type });
  return text;
}

function assignment(random, scope) {
  const type = random.pick(NUMERIC_TYPES);
  const operator = random.pick(["=", "+=", "+=", "-=", "^="]);
  return `${place(random, scope, type, true)} ${operator} ${expression(random, scope, type)};`;
}

/** It stands alone, so that no result depends on the order in which operands are evaluated. */
export function call(random, scope) {
  const name = scope.newName();
  const args = `&state, ${expression(random, scope, "u32")}, ${expression(random, scope, "vec2i", 1)}`;
  scope.values.push({ wgsl: name, type: "u32" });
  return `let ${name} = ${random.pick(scope.functions)}(${args});`;
}

function exit(random, scope) {
  const exits = [
    ...(scope.canBreak ? ["break;"] : []),
    ...(scope.isInLoop ? ["continue;"] : []),
    ...(scope.returns ? [`return ${expression(random, scope, "u32")};`] : []),
  ];
  return exits.length > 0 ? `if ${condition(random, scope)} { ${random.pick(exits)} }` : assignment(random, scope);
}

function loop(random, scope, depth) {
  const [i, bound] = [scope.newName(), `1u + ${indexBelow(random, scope, 4)}`];
  const inside = within(scope, { isInLoop: true, canBreak: true }, { wgsl: i, type: "u32" });
  const body = block(random, inside, depth - 1);
  return random.pick([
    () => `for (var ${i} = 0u; ${i} < ${bound}; ${i}++) {\n${body}\n}`,
    () => `var ${i} = ${bound};\nwhile ${i} > 0u {\n  ${i}--;\n${body}\n}`,
    () => {
      const continuing = `continuing { ${assignment(random, inside)} ${i}++; break if ${i} >= ${bound}; }`;
      return `var ${i} = 0u;\nloop {\n${body}\n  ${continuing}\n}`;
    },
  ])();
}

function choice(random, scope, depth) {
  const otherwise = random.below(2) === 0 ? ` else {\n${block(random, scope, depth - 1)}\n}` : "";
  return `if ${condition(random, scope)} {\n${block(random, scope, depth - 1)}\n}${otherwise}`;
}

function selection(random, scope, depth) {
  const labels = ["case 0u, 3u", "case 1u"].toSpliced(random.below(3), 0, random.pick(["default", "case 2u, default"]));
  const clauses = labels.map(
    (label) => `${label} {\n${block(random, within(scope, { canBreak: true }), depth - 1, 2)}\n}`,
  );
  return `switch ${indexBelow(random, scope, 5)} {\n${clauses.join("\n")}\n}`;
}

/** Each counter takes one operation, which commutes, and its old value goes unused. */
function atomic(random, scope) {
  const [index, name] = random.pick([...["Add", "Max", "Xor"].entries()]);
  const counter = random.pick([`&tallies[${index}]`, `&totals[3 * ownGroup + ${index}]`]);
  return `atomic${name}(${counter}, ${expression(random, scope, "u32", 1)});`;
}

const copy = (random, scope) => `${place(random, scope, "State", true)} = ${place(random, scope, "State")};`;

/** The trail keeps a trace of values and paths that later assignments would wipe out. */
const mark = (random, scope) => `trail = trail * 31u + ${expression(random, scope, "u32")} + ${random.below(99)}u;`;

export function block(random, outer, depth, mostStatements = 3) {
  const scope = within(outer, {});
  const simple = [declaration, assignment, assignment, exit, exit, atomic, copy];
  const nested = depth > 0 ? [loop, loop, loop, choice, choice, selection] : [];
  const calls = scope.functions.length > 0 && depth > 0 ? [call, call] : [];
  const kinds = range(1 + random.below(mostStatements), () => random.pick([...simple, ...nested, ...calls]));
  const lines = [...kinds, mark].map((kind) => kind(random, scope, depth));
  return lines.join("\n").replace(/^/gm, "  ");
}
