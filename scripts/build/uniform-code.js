// Respells each function, without changing what it does, so that the same idiom is the same bytes everywhere.
import { Failure } from "../lib/command.js";
import { list, number, Reader } from "./wasm-format.js";

const [GLOBAL_GET, I32_SUB, I32] = [0x23, 0x6b, 0x7f];

/** The frame pointer is the most used local by far. This index is also the opcode of `local.get`, so it is cheap. */
const FRAME_POINTER = 0x20;
/** Alignment is only a hint, so any wider access may claim four bytes. */
const MOST_ALIGNMENT = 2;

/** @typedef {{ opcode: number, code: Buffer, local?: number }} Instruction `local`, if any, follows `code`. */

/** @param {Buffer} body @param {number} parameterCount */
export function uniformCode(body, parameterCount) {
  const reader = new Reader(body);
  const types = reader.list(() => Array(reader.number()).fill(reader.number())).flat();
  const instructions = [];
  while (reader.rest.length > 0) instructions.push(readInstruction(reader));

  // A function begins its frame with `global.get`, `i32.const`, `i32.sub`, `local.tee`.
  const start = instructions.findIndex(({ opcode }) => opcode === GLOBAL_GET);
  const framePointer = start >= 0 && instructions[start + 2]?.opcode === I32_SUB ? instructions[start + 3].local : -1;

  // Narrow locals go before the frame pointer and the others after it. Engines drop the unused ones between.
  const locals = types.map((type, place) => ({ type, was: parameterCount + place }));
  const frame = locals.filter(({ was }) => was === framePointer);
  const narrow = locals.filter(({ type, was }) => type === I32 && was !== framePointer);
  if (frame.length > 0) {
    const place = Math.max(FRAME_POINTER - parameterCount, 0);
    while (narrow.length < place) narrow.push({ type: I32, was: -1 });
    narrow.splice(place, 0, ...frame);
  }
  const placed = [...narrow, ...locals.filter(({ type }) => type !== I32)];
  const moved = new Map(placed.map(({ was }, place) => [was, parameterCount + place]));

  const written = instructions.flatMap(({ code, local }) =>
    local === undefined ? [code] : [code, number(moved.get(local) ?? local)],
  );
  return Buffer.concat([declarations(placed.map(({ type }) => type)), ...written]);
}

/** @param {number[]} types */
function declarations(types) {
  const starts = [...types.keys()].filter((place) => types[place] !== types[place - 1]);
  const ends = [...starts.slice(1), types.length];
  return list(starts.map((start, run) => Buffer.concat([number(ends[run] - start), number(types[start])])));
}

/** Prefixed opcodes are written as the prefix and two more hexadecimal digits. */
const [BULK, SIMD] = [0xfc, 0xfd];

/**
 * What follows each range of opcodes: a `local`, a memory `access`, a `number`, a branch `table`, or so many bytes.
 * @type {[first: number, last: number, ...immediates: ("local" | "access" | "number" | "table" | number)[]][]}
 */
const IMMEDIATES = [
  [0x00, 0x01], // unreachable, nop
  [0x02, 0x04, "number"], // block, loop, if
  [0x05, 0x05], // else
  [0x0b, 0x0b], // end
  [0x0c, 0x0d, "number"], // br, br_if
  [0x0e, 0x0e, "table", "number"], // br_table
  [0x0f, 0x0f], // return
  [0x10, 0x10, "number"], // call
  [0x11, 0x11, "number", "number"], // call_indirect
  [0x1a, 0x1b], // drop, select
  [0x1c, 0x1c, "table"], // select with types
  [0x20, 0x22, "local"],
  [0x23, 0x26, "number"], // globals and tables
  [0x28, 0x3e, "access"],
  [0x3f, 0x42, "number"], // memory.size, memory.grow, integer constants
  [0x43, 0x43, 4], // f32.const
  [0x44, 0x44, 8], // f64.const
  [0x45, 0xc4], // arithmetic
  [0xd0, 0xd0, "number"], // ref.null
  [0xd1, 0xd1], // ref.is_null
  [0xfc00, 0xfc07], // saturating conversions
  [0xfc0a, 0xfc0a, "number", "number"], // memory.copy
  [0xfc0b, 0xfc0b, "number"], // memory.fill
  [0xfc0f, 0xfc11, "number"], // table.grow, table.size, table.fill
  [0xfd00, 0xfd0b, "access"],
  [0xfd0c, 0xfd0d, 16], // v128.const, shuffle
  [0xfd0e, 0xfd14], // swizzle, splats
  [0xfd15, 0xfd22, 1], // lanes
  [0xfd23, 0xfd53], // comparisons, bits
  [0xfd54, 0xfd5b, "access", 1],
  [0xfd5c, 0xfd5d, "access"],
  [0xfd5e, 0xfdff], // arithmetic
];

/** @param {Reader} reader @returns {Instruction} */
function readInstruction(reader) {
  const from = reader.rest;
  const read = () => from.subarray(0, from.length - reader.rest.length);
  const [first] = reader.take(1);
  const opcode = first === BULK || first === SIMD ? first * 256 + reader.number() : first;
  const range = IMMEDIATES.find(([least, most]) => least <= opcode && opcode <= most);
  if (!range) throw new Failure(`the build does not know the wasm opcode 0x${opcode.toString(16)}`);

  let alignmentAt = -1;
  for (const immediate of range.slice(2)) {
    if (immediate === "local") return { opcode, code: read(), local: reader.number() };
    if (immediate === "access") {
      alignmentAt = read().length;
      reader.take(1);
    }
    if (immediate === "table") reader.list(() => reader.number());
    else if (typeof immediate === "number") reader.take(immediate);
    else reader.number();
  }
  const code = Buffer.from(read());
  if (alignmentAt >= 0) code[alignmentAt] = Math.min(code[alignmentAt], MOST_ALIGNMENT);
  return { opcode, code };
}
