export const WORDS = ["f32", "i32", "u32"];
export const SMALL_DTYPES = ["f16", "i16", "u16", "i8", "u8"];

/** The threads in a built-in's workgroup. */
export const threadsOf = (gpu) => Math.min(gpu.properties.maxComputeInvocationsPerWorkgroup, 256);

/** Sizes that only a real GPU gets through quickly. Its workgroups also run side by side, as a race needs. */
export const onHardware = (gpu, ...cases) => (gpu.device && !gpu.properties.isSoftware ? cases : []);

/** Around `boundary`, and then all and more than all of `length`. */
export const countsFor = (length, boundary) => [0, 1, boundary - 1, boundary, boundary + 1, length, 2 ** 32 - 1];

/** Whole numbers that the dtype holds exactly, of both signs where it has them. */
export const wholeNumbers = (dtype, length) =>
  Array.from({ length }, (_, index) => ((index * 37) % 101) + (dtype[0] === "u" ? 150 : -50));

export const segmentsOf = (data, segment) =>
  Array.from({ length: data.length / segment }, (_, index) => data.slice(index * segment, (index + 1) * segment));

/** Not every JS engine can read f16, so this gives any buffer's numbers as f32. */
export function asFloats(gpu, x) {
  const y = gpu.empty("f32", x.length);
  gpu.elementwise("y = f32(x);", { x, y });
  return y;
}
