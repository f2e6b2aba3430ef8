// Seeded contents for textures.
import { Float16Array } from "@petamoriken/float16";
import { range } from "../../../support/runtimes.js";
import { chance } from "../chance.js";

/** Floats are normal, and below 2, so that one tolerance suits every format. */
export function seededBytes({ name, kind, bits, texelBytes }, texelCount) {
  const random = chance(5);
  const length = texelCount * texelBytes;
  const bytesOf = (Type, draw) => new Uint8Array(Type.from(range(length / Type.BYTES_PER_ELEMENT, draw)).buffer);
  const float = () => random.between(0.01, 2) * random.pick([1, -1]);
  const smallFloat = (fractionBits) => ((10 + random.below(6)) << fractionBits) | random.below(2 ** fractionBits);
  if (kind === "float") return bytesOf(bits[0] === 16 ? Float16Array : Float32Array, float);
  if (name === "rg11b10ufloat")
    return bytesOf(Uint32Array, () => smallFloat(6) | (smallFloat(6) << 11) | (smallFloat(5) << 22));
  if (name === "rgb9e5ufloat")
    return bytesOf(Uint32Array, () => random.below(2 ** 27) | ((12 + random.below(5)) << 27));
  return bytesOf(Uint8Array, () => (random.below(4) === 0 ? random.pick([0, 127, 128, 255]) : random.below(256)));
}

export function seededTexture(gpu, format, { size, dimension }) {
  const texture = gpu.texture({ size, dimension, format: format.name });
  texture.write(seededBytes(format, texture.width * texture.height * texture.depth));
  return texture;
}

/** The least and the greatest value that a channel holds. */
export function rangeOf(kind, bits) {
  const ranges = { unorm: [0, 1], snorm: [-1, 1], uint: [0, 2 ** bits - 1] };
  return kind === "sint" ? [-(2 ** (bits - 1)), 2 ** (bits - 1) - 1] : (ranges[kind] ?? [-Infinity, Infinity]);
}

/** A value to store. It is never near a tie, where devices may round either way, and at times it is out of range. */
export function storedValue(kind, bits, random) {
  if (kind.endsWith("float")) {
    const sign = kind === "float" ? random.pick([1, -1]) : 1;
    return sign * (32 + random.below(32)) * 2 ** (random.below(16) - 12);
  }
  const [low, high] = rangeOf(kind, bits);
  if (random.below(6) === 0) return bits === 32 ? random.pick([low, high]) : random.pick([low * 3, high * 3, high]);
  if (kind.endsWith("int")) return low + random.below(high - low + 1);
  const steps = 2 ** (kind === "unorm" ? bits : bits - 1) - 1;
  return (Math.round(random.between(low, high) * steps) + random.pick([-0.2, 0, 0.2])) / steps;
}
