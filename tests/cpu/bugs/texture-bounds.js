import { OUT_WORDS, main, wgsl } from "../support/wgsl.js";

export const TEXTURE_BOUNDS = {
  "a gradient that loads past a texture's right edge": {
    wgsl: wgsl`var image: texture_2d<u32>;
      ${OUT_WORDS}
      ${main(3)} {
        let right = textureLoad(image, vec2(id.x + 1, 0), 0).r; // <- fault
        out[id.x] = right - textureLoad(image, id.xy, 0).r;
      }`,
    mend: { "id.x + 1": "min(id.x + 1, 2)" },
    args(gpu) {
      const image = gpu.texture({ size: [3, 1], format: "r32uint" });
      image.write(Uint32Array.of(1, 4, 9));
      return { image, out: gpu.empty("u32", 3) };
    },
    grid: { threads: 3 },
    expected: [3, 5, 0],
    fault: { variable: "image", thread: [2, 0, 0] },
  },
  "a store that is guarded along x alone": {
    wgsl: wgsl`var out: texture_storage_2d<r32uint, write>;
      ${main(4, 4)} {
        if id.x >= textureDimensions(out).x { return; }
        textureStore(out, id.xy, vec4(id.y)); // <- fault
      }`,
    mend: { "id.x >= textureDimensions(out).x": "any(id.xy >= textureDimensions(out))" },
    args: (gpu) => ({ out: gpu.texture({ size: [1, 3], format: "r32uint" }) }),
    grid: { threads: [1, 3] },
    expected: [0, 1, 2],
    fault: { variable: "out", thread: [0, 3, 0] },
  },
};
