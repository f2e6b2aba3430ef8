import type { DeviceBuffer, DeviceTexture, Runtime } from "sluice-gpu";
import type { Size } from "../ui/screen.ts";
import blurWgsl from "./blur.wgsl";
import compareWgsl from "./compare.wgsl";
import edgesWgsl from "./edges.wgsl";
import gradeWgsl from "./grade.wgsl";
import highlightsWgsl from "./highlights.wgsl";
import type { Settings } from "./settings.ts";

export interface Pipeline {
  size: Size;
  /** Fill it before `run`. It keeps its picture between frames. */
  source: DeviceTexture;
  result: DeviceTexture;
  /** Records the passes from `source` to `result`. */
  run(settings: Settings): void;
  /** Gives 256 counts of brightness for the source, and then 256 for the result. `share` is the source's part. */
  show(screen: DeviceTexture, share: number): DeviceBuffer<"u32">;
  dispose(): void;
}

/** Every texture lasts as long as the pipeline, so a frame neither creates nor clears one. */
export function createPipeline(gpu: Runtime, size: Size): Pipeline {
  const [blur, edges, highlights] = [gpu.kernel(blurWgsl), gpu.kernel(edgesWgsl), gpu.kernel(highlightsWgsl)];
  const [grade, compare] = [gpu.kernel(gradeWgsl), gpu.kernel(compareWgsl)];

  const quarter: Size = [Math.ceil(size[0] / 4), Math.ceil(size[1] / 4)];
  const textures = (labels: string[], size: Size, format: GPUTextureFormat): DeviceTexture[] =>
    labels.map((label) => gpu.texture({ size, format, label }));
  const [source, result] = textures(["source", "result"], size, "rgba8unorm");
  const [spare, soft] = textures(["spare", "soft"], size, "rgba16float");
  const [glow, smallSpare] = textures(["glow", "small spare"], quarter, "rgba16float");
  const levels = gpu.empty("u32", size[0] * size[1] * 2);

  const [whole, small] = [{ threads: size }, { threads: quarter }];
  const blend = { magFilter: "linear", minFilter: "linear" } as const;
  // The glow reaches as far over the picture at any size.
  const glowRadius = Math.ceil(Math.sqrt(quarter[0] * quarter[1]) / 16);

  // #region blur
  function blurInto(blurred: DeviceTexture, image: DeviceTexture, halfway: DeviceTexture, radius: number): void {
    const grid = { threads: [image.width, image.height] } as const;
    blur.launch({ line: { direction: [1, 0], radius }, image, blurred: halfway }, grid);
    blur.launch({ line: { direction: [0, 1], radius }, image: halfway, blurred }, grid);
  }
  // #endregion

  return {
    size,
    source,
    result,
    run({ radius, outline, threshold, ...look }) {
      // #region passes
      let image = source;
      if (radius > 0) {
        blurInto(soft, image, spare, radius);
        image = soft;
      }
      if (outline > 0) {
        edges.launch({ amount: outline, image, outlined: spare }, whole);
        image = spare;
      }
      if (look.bloom > 0) {
        highlights.launch({ threshold, image, glow }, small);
        blurInto(glow, glow, smallSpare, glowRadius);
      }
      grade.launch({ look, image, glow, blend, result }, whole);
      // #endregion
    },
    show(screen, share) {
      const split = Math.round(share * size[0]);
      // #region show
      compare.launch({ split, source, result, screen, levels }, whole);
      return gpu.histogram(levels, { bins: 512 });
      // #endregion
    },
    dispose() {
      for (const handle of [source, result, spare, soft, glow, smallSpare, levels]) handle.dispose();
    },
  };
}
