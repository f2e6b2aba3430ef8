// WGSL's rules for memory layout. A type has a `name`, an `align`, a `size`, the `declarations` that it needs, and the
// `leaves` that it is made of: scalars, each with its path and its offset.
import { range } from "../../../support/runtimes.js";

const roundUp = (value, step) => Math.ceil(value / step) * step;
const moved = (leaves, prefix, by) =>
  leaves.map((leaf) => ({ ...leaf, path: prefix + leaf.path, offset: leaf.offset + by }));

function scalar(name, size) {
  return { name, align: size, size, declarations: [], leaves: [{ scalar: name, path: "", offset: 0 }] };
}

export const [u32, i32, f32, f16] = [scalar("u32", 4), scalar("i32", 4), scalar("f32", 4), scalar("f16", 2)];

function repeated(name, element, count, align = element.align) {
  const stride = roundUp(element.size, element.align);
  const leaves = range(count).flatMap((index) => moved(element.leaves, `[${index}]`, index * stride));
  return { name, align, size: count * stride, declarations: element.declarations, leaves };
}

export const vec = (width, T) => repeated(`vec${width}<${T.name}>`, T, width, T.size * (width === 2 ? 2 : 4));
export const mat = (columns, rows, T) => repeated(`mat${columns}x${rows}<${T.name}>`, vec(rows, T), columns);
export const array = (element, count) => repeated(`array<${element.name}, ${count}>`, element, count);

/** An array with no length in WGSL, of which the buffer holds `count` elements. */
export const tail = (element, count) => repeated(`array<${element.name}>`, element, count);

export const aligned = (align, type) => ({ ...type, align, attributes: `@align(${align}) ${type.attributes ?? ""}` });
export const sized = (size, type) => ({ ...type, size, attributes: `@size(${size}) ${type.attributes ?? ""}` });

export function struct(name, members) {
  const types = Object.values(members);
  let end = 0;
  const leaves = Object.entries(members).flatMap(([member, type]) => {
    const offset = roundUp(end, type.align);
    end = offset + type.size;
    return moved(type.leaves, `.${member}`, offset);
  });
  const lines = Object.entries(members).map(([member, type]) => `${type.attributes ?? ""}${member}: ${type.name}`);
  const align = Math.max(...types.map((type) => type.align));
  const declarations = [...types.flatMap((type) => type.declarations), `struct ${name} { ${lines.join(", ")} }`];
  return { name, align, size: roundUp(end, align), declarations: [...new Set(declarations)], leaves };
}
