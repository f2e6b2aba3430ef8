// What GPU memory should hold. A `part` is some `bytes` of a `memory`.

/** One allocation. */
export class Memory {
  /** It depends on the result of a graph that had not been launched, so a read must reject. */
  isSpoilt = false;

  constructor(length) {
    this.bytes = new Uint8Array(length);
  }

  get whole() {
    return { memory: this, bytes: this.bytes };
  }
}

/** Writes the bytes of `from`, which may be a part or only `{ bytes }`, over the start of `to`. */
export function overwrite(to, from) {
  if (from.bytes.length === 0) return;
  const keepsSome = from.bytes.length < to.memory.bytes.length;
  to.memory.isSpoilt = Boolean(from.memory?.isSpoilt) || (keepsSome && to.memory.isSpoilt);
  to.bytes.set(from.bytes);
}

/** A kernel may read what it writes, so its output stays spoilt too. */
export function passOnSpoilage(inputs, output) {
  output.memory.isSpoilt ||= inputs.some((input) => input.memory.isSpoilt);
}

export const partOf = ({ memory, bytes }, start, size) => ({ memory, bytes: bytes.subarray(start, start + size) });

export const elementsOf = ({ bytes }, Type = Uint32Array) =>
  new Type(bytes.buffer, bytes.byteOffset, bytes.length / Type.BYTES_PER_ELEMENT);

export function overlap(a, b) {
  const end = ({ bytes }) => bytes.byteOffset + bytes.length;
  return a.memory === b.memory && Math.max(a.bytes.byteOffset, b.bytes.byteOffset) < Math.min(end(a), end(b));
}
