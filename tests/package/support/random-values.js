// Seeded WGSL types, with JS literals that fit them and literals that have one length wrong.
import { chance } from "../../browser/cpu/chance.js";

/** @returns {{ wgsl: string, cases: { binding: string, literal: string }[] }} */
export function randomValues(seed, count) {
  const { below, pick } = chance(seed);
  const structs = [];
  const sequence = (name, element, length) => ({ name, element, length });
  const scalar = () => ({ name: pick(["f32", "i32", "u32"]) });
  const vector = (element, length = 2 + below(3)) => sequence(`vec${length}<${element.name}>`, element, length);

  function randomType(depth) {
    const kind = below(depth > 0 ? 5 : 3);
    if (kind === 0) return scalar();
    if (kind === 1) return vector(scalar());
    if (kind === 2) {
      const [columns, column] = [2 + below(3), vector({ name: "f32" })];
      return sequence(`mat${columns}x${column.length}f`, column, columns);
    }
    if (kind === 3) {
      const [element, length] = [randomType(depth - 1), 2 + below(2)];
      return sequence(`array<${element.name}, ${length}>`, element, length);
    }
    const members = Array.from({ length: 1 + below(3) }, () => randomType(depth - 1));
    const name = `S${structs.length}`;
    structs.push(`struct ${name} { ${members.map((member, place) => `m${place}: ${member.name}`)} }`);
    return { name, members };
  }

  /** The same scalars as one run, unless the type holds a struct. */
  function flattened({ element, length }) {
    if (element.members) return undefined;
    if (!element.element) return { element, length };
    const inner = flattened(element);
    return inner && { element: inner.element, length: length * inner.length };
  }

  /** With `spoil.isDue`, the first list that is chosen for it gets one element too many. */
  function literalOf(type, spoil) {
    if (type.members) return `{ ${type.members.map((member, place) => `m${place}: ${literalOf(member, spoil)}`)} }`;
    if (!type.element) return type.name === "f32" ? "0.5" : pick(["1", "true"]);
    const { element, length } = pick([type, flattened(type) ?? type]);
    const isSpoilt = spoil.isDue && below(2) === 0;
    spoil.isDue &&= !isSpoilt;
    const isOfScalars = !element.element && !element.members;
    if (isOfScalars && !isSpoilt && below(3) === 0) return `new ${pick(["Float64", "Uint8"])}Array(${length})`;
    return `[${Array.from({ length: length + Number(isSpoilt) }, () => literalOf(element, spoil))}]`;
  }

  const types = Array.from({ length: count }, () => randomType(3));
  const kernels = types.map(
    ({ name }, place) => `@group(0) @binding(0) var<storage> b${place}: ${name};
      @compute @workgroup_size(1) fn use_b${place}() { _ = b${place}; }`,
  );
  const cases = types.flatMap((type, place) =>
    [false, true].map((isDue) => ({ binding: `b${place}`, literal: literalOf(type, { isDue }) })),
  );
  return { wgsl: [...structs, ...kernels].join("\n"), cases };
}
