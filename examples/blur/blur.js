// A Gaussian blur from texture to texture, in two passes. Tuning picks the workgroup's shape.
import wgsl from "./blur.wgsl";

/**
 * @typedef {import("sluice-gpu").DeviceTexture} DeviceTexture
 * @param {import("sluice-gpu").Runtime} gpu
 * @returns {import("sluice-gpu").Tunable<
 *   { source: DeviceTexture, result: DeviceTexture, radius: number }, { width: number, height: number }>}
 */
export function createBlur(gpu) {
  const module = gpu.module(wgsl);
  return gpu.tunable({
    name: "blur",
    configs: { width: [8, 16, 32], height: [1, 4] },
    key: ({ source }) => [source.width, source.height],
    run(constants, { source, result, radius }) {
      /** @type {[number, number]} */
      const size = [source.width, source.height];
      gpu.scope(() => {
        // This comes from the pool, so only the first frame creates it.
        const halfway = gpu.texture({ size, format: "rgba16float" });
        module.kernel("across", { constants }).launch({ radius, source, halfway }, { threads: size });
        module.kernel("down", { constants }).launch({ radius, source: halfway, result }, { threads: size });
      });
    },
  });
}
