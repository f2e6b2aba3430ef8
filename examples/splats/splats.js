// Translucent splats must be blended from far to near, so each frame finds the visible ones and sorts them. Only the GPU
// knows how many there are: that count goes from `compact` to `sort`, and on to an indirect draw. Nothing is read back.
import { createRenderer, DISC_FLOATS } from "./renderer.js";

// The camera sees 90 degrees each way, so a point is in view if its x and y are no greater than its depth, z.
const CAMERA = /* wgsl */ `
  const NEAREST = 0.1;

  fn in_camera_space(splat: u32) -> vec3f {
    let offset = vec3f(positions[3 * splat], positions[3 * splat + 1], positions[3 * splat + 2]) - eye;
    return vec3f(dot(offset.xz, vec2f(forward.y, -forward.x)), offset.y, dot(offset.xz, forward));
  }

  fn is_visible(center: vec3f, radius: f32) -> bool {
    return center.z > NEAREST && all(abs(center.xy) - radius < center.zz);
  }`;

const PROJECT = /* wgsl */ `
  let center = in_camera_space(splat);
  let on_screen = vec3f(center.xy, radii[splat]) / center.z;
  for (var n = 0u; n < 3; n++) {
    discs[${DISC_FLOATS} * i + n] = on_screen[n];
    discs[${DISC_FLOATS} * i + 3 + n] = colors[3 * splat + n];
  }`;

/**
 * @param {import("sluice-gpu").Runtime} gpu
 * @param {GPUTextureFormat} format of the square textures to draw on
 * @param {{ position: number[], radius: number, color: number[] }[]} splats
 */
export function createSplats(gpu, format, splats) {
  const upload = (field) => ({ array: gpu.from(splats.flatMap((splat) => splat[field])) });
  const scene = { positions: upload("position"), radii: upload("radius"), colors: upload("color") };
  const discs = gpu.empty("f32", DISC_FLOATS * splats.length);
  // These are the arguments of `drawIndirect`: four corners for each disc, and then the number of discs.
  const drawCounts = gpu.from([4, 0, 0, 0], "u32");
  const render = createRenderer(gpu.device, format, discs.expose(), drawCounts.expose());

  function listVisibleDiscs({ eye, heading }) {
    const [args, prelude] = [{ ...scene, eye, forward: [-Math.sin(heading), Math.cos(heading)] }, CAMERA];
    const depth = gpu.empty("f32", splats.length);
    gpu.elementwise("depth = in_camera_space(i).z;", { ...args, depth }, { prelude });
    const visible = gpu.compact(depth, "is_visible(in_camera_space(i), radii[i])", { args, prelude, indices: true });
    const { values: depths, indices, count } = visible;
    gpu.sort(depths, { values: indices, descending: true, count });
    gpu.elementwise(PROJECT, { ...args, splat: indices, discs: { array: discs } }, { prelude, count });
    drawCounts.view(1, 1).copyFrom(count);
  }

  return {
    /**
     * @param {{ eye: number[], heading: number }} camera It looks along z at a heading of 0, and turns left from there.
     * @param {GPUTexture} target
     */
    draw(camera, target) {
      // The scope gives the frame's buffers back to the pool, where the next frame finds them.
      gpu.scope(() => listVisibleDiscs(camera));
      // Sluice batches launches. They must reach the queue before the pass that draws their result.
      gpu.flush();
      render(target);
    },
  };
}
