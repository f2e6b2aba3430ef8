// Runs many cases in one kernel, each thread on one row of inputs, and holds both sides to the references.
import { assert } from "chai";
import { chance } from "../chance.js";
import { assertNone, has, withBoth } from "../compare.js";
import { SCALARS } from "../scalars.js";
import { inputRows } from "./inputs.js";
import { isBounded, span } from "./intervals.js";

/** A software GPU's time to compile grows faster than a kernel's length. */
const CASES_PER_KERNEL = 48;
const NAMES = ["a", "b", "c", "d"];

const wordCount = (types) => types.reduce((count, { paths }) => count + paths.length, 0);
const usesF16 = ({ signature }) => signature.includes("f16");

function branchOf({ expression, parameters, result }, index) {
  let word = 1;
  const loads = parameters.map(({ type, scalar, paths }, place) => {
    return `let ${NAMES[place]} = ${type}(${paths.map(() => SCALARS[scalar].load(`words[${word++}]`)).join(", ")});`;
  });
  const stores = result.paths.map((path, place) => `out[${place}] = ${SCALARS[result.scalar].store(`r${path}`)};`);
  const value = expression.replace(/\bR\b/g, result.type);
  return `case ${index}u { ${loads.join(" ")} let r: ${result.type} = ${value}; ${stores.join(" ")} }`;
}

/** Gives the components of each row's result. */
async function evaluate(gpu, cases, rows) {
  const wordsIn = 1 + Math.max(...cases.map(({ parameters }) => wordCount(parameters)));
  const wordsOut = Math.max(...cases.map(({ result }) => result.paths.length));
  const kernel = gpu.kernel(`${cases.some(usesF16) ? "enable f16;" : ""}
    @group(0) @binding(0) var<storage> inputs: array<array<u32, ${wordsIn}>>;
    @group(0) @binding(1) var<storage, read_write> outputs: array<array<u32, ${wordsOut}>>;
    @compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {
      if id.x >= arrayLength(&inputs) { return; }
      let words = inputs[id.x];
      var out: array<u32, ${wordsOut}>;
      switch words[0] {
        ${cases.map(branchOf).join("\n")}
        default {}
      }
      outputs[id.x] = out;
    }`);
  const words = new Uint32Array(rows.length * wordsIn);
  rows.forEach(({ index, values }, row) => {
    const packed = cases[index].parameters.flatMap(({ scalar }, place) => values[place].map(SCALARS[scalar].toWord));
    words.set([index, ...packed], row * wordsIn);
  });
  const outputs = gpu.empty("u32", rows.length * wordsOut);
  kernel.launch({ inputs: gpu.from(words), outputs }, { threads: rows.length });
  const read = await outputs.read();
  return rows.map(({ index }, row) => {
    const { scalar, paths } = cases[index].result;
    const values = paths.map((_, place) => SCALARS[scalar].ofWord(read[row * wordsOut + place]));
    // NVIDIA's driver leaves out the rounding of an f16 that is only widened again.
    return scalar === "f16" && gpu.properties.vendor === "nvidia" ? values.map(SCALARS.f16.narrow) : values;
  });
}

function isAllowed(value, allowed, scalar) {
  const [low, high] = span(allowed);
  return !isBounded(allowed) || (value >= low && value <= high && SCALARS[scalar].narrow(value) === value);
}

/** The first wrong row of each case. */
function mismatches(who, cases, rows, results, isExcused) {
  const lines = new Map();
  rows.forEach(({ index, values, allowed }, row) => {
    const { expression, signature, result } = cases[index];
    const place = results[row].findIndex((value, place) => !isAllowed(value, allowed[place], result.scalar));
    if (place < 0 || lines.has(index) || isExcused(cases[index], values)) return;
    const wrong = `${who} gave r${result.paths[place]} = ${results[row][place]}, not ${JSON.stringify(allowed[place])}`;
    lines.set(index, `${expression} for ${signature} at ${JSON.stringify(values)}: ${wrong}`);
  });
  return [...lines.values()];
}

function rowsOf({ expression, signature, parameters, reference }, index) {
  const rows = inputRows(parameters, chance(index)).map((values) => ({ index, values, allowed: reference(...values) }));
  const bounded = rows.filter(({ allowed }) => allowed.some(isBounded));
  assert.isAbove(bounded.length, rows.length / 3, `too few inputs of ${expression} for ${signature} test anything`);
  return rows;
}

/** Declares a test. Where the device has no f16, or `compilesOnDevice` is false, the CPU meets the references alone. */
export function itAgrees(title, table, { compilesOnDevice = true } = {}) {
  const all = table.flat(Infinity);
  it(`${title} (${all.length} cases)`, () =>
    withBoth(async (onCpu, onDevice) => {
      assert.isNotEmpty(all);
      const found = [];
      for (const group of [all.filter((each) => !usesF16(each)), all.filter(usesF16)]) {
        for (let start = 0; start < group.length; start += CASES_PER_KERNEL) {
          const cases = group.slice(start, start + CASES_PER_KERNEL);
          const rows = cases.flatMap(rowsOf);
          found.push(...mismatches("the CPU", cases, rows, await evaluate(onCpu, cases, rows), () => false));
          if (!compilesOnDevice || (usesF16(cases[0]) && !has(onDevice, "shader-f16"))) continue;
          const isKnown = ({ deviceErrs }, values) => deviceErrs(...values);
          found.push(...mismatches("the device", cases, rows, await evaluate(onDevice, cases, rows), isKnown));
        }
      }
      assertNone(found);
    }));
}
