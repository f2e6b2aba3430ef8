// The uncompressed colour formats, and what tests need to know of each.
import { has } from "../compare.js";

const TIER_1 = "texture-formats-tier1";
const NEVER = "no device has this feature";

/** Names, the feature that they need to exist, and the one that they need as storage textures. */
const TABLE = [
  ["rgba8unorm rgba8snorm rgba8uint rgba8sint rgba16uint rgba16sint rgba16float"],
  ["r32uint r32sint r32float rg32uint rg32sint rg32float rgba32uint rgba32sint rgba32float"],
  ["r8unorm r8snorm r8uint r8sint rg8unorm rg8snorm rg8uint rg8sint", undefined, TIER_1],
  ["r16uint r16sint r16float rg16uint rg16sint rg16float rgb10a2uint rgb10a2unorm rg11b10ufloat", undefined, TIER_1],
  ["r16unorm r16snorm rg16unorm rg16snorm rgba16unorm rgba16snorm", TIER_1, TIER_1],
  ["bgra8unorm", undefined, "bgra8unorm-storage"],
  ["rgba8unorm-srgb bgra8unorm-srgb rgb9e5ufloat", undefined, NEVER],
];
const PACKED_BITS = { rgb10a2: [10, 10, 10, 2], rg11b10: [11, 11, 10], rgb9e5: [9, 9, 9, 5] };

/** `bits` has the width of each channel. */
export function formatOf(name) {
  const [, layout, kind] = /^(.+?)(unorm|snorm|uint|sint|ufloat|float)/.exec(name);
  const [, channels, width] = /^([a-z]+)(\d+)/.exec(layout);
  const bits = PACKED_BITS[layout] ?? [...channels].map(() => Number(width));
  const scalar = { uint: "u32", sint: "i32" }[kind] ?? "f32";
  return { name, kind, bits, scalar, texelBytes: bits.reduce((a, b) => a + b) / 8 };
}

function formatsWith(gpu, column) {
  const rows = TABLE.filter((row) => !row[column] || has(gpu, row[column]));
  return rows.flatMap(([names]) => names.split(" ")).map(formatOf);
}

export const sampledFormats = (gpu) => formatsWith(gpu, 1);
export const storageFormats = (gpu) => formatsWith(gpu, 2);

export function isFilterable(gpu, { name, scalar }) {
  if (name.endsWith("32float")) return has(gpu, "float32-filterable");
  return scalar === "f32" && !/16[us]norm/.test(name);
}
