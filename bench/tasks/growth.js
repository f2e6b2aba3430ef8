// Work on the dry backend whose cost must stay in proportion to its size.
import { checkEach } from "../work/check.js";
import { withRuntime } from "./runtime.js";
import { timed } from "./timing.js";

const dry = (body) => withRuntime({ backend: "dry" }, body);

export const backwardWrites = ({ count }) =>
  dry(async (gpu) => {
    const [rows, row] = [gpu.zeros("f32", 4 * count), new Float32Array(4)];
    const ms = await timed(() => {
      for (let index = count - 1; index >= 0; index--) rows.write(row.fill(index), 4 * index);
      return gpu.sync();
    });
    checkEach(await rows.read(), (index) => Math.floor(index / 4));
    return { ms };
  });

export const uniqueInRehearsal = ({ count }) =>
  dry(async (gpu) => {
    const buffers = Array.from({ length: count }, () => gpu.empty("f32", 1));
    const clones = buffers.map((buffer) => buffer.clone());
    const body = () => {
      for (const clone of clones) clone.dispose();
      if (!buffers.every((buffer) => buffer.isUnique)) throw new Error("wrong result: a buffer is not unique");
    };
    return { ms: await timed(() => gpu.rehearse(body)) };
  });

export const kernelsOfOneModule = ({ count }) =>
  dry(async (gpu) => {
    const entryPoint = (_, index) => `
      @group(0) @binding(0) var<storage, read_write> x${index}: f32;
      @compute @workgroup_size(1) fn fill${index}() { x${index} = 1; }`;
    const text = Array.from({ length: count }, entryPoint).join("");
    const ms = await timed(() => {
      const module = gpu.module(text);
      for (let index = 0; index < count; index++) {
        if (!module.kernel(`fill${index}`).bindings[`x${index}`]) throw new Error("wrong result: a binding is missing");
      }
    });
    return { ms };
  });

export const firstPack = ({ count }) =>
  dry(async (gpu) => {
    const { pack, stride } = gpu.kernel(`
      struct Particle { position: vec3f, id: u32, velocity: vec3f }
      @group(0) @binding(0) var<storage, read_write> particles: array<Particle>;
      @compute @workgroup_size(1) fn main() { particles[0].id = 0; }`).bindings.particles;
    const particles = Array.from({ length: count }, (_, id) => ({ position: [1, 2, 3], id, velocity: [4, 5, 6] }));
    let bytes;
    const ms = await timed(() => (bytes = pack(particles)));
    const words = new Uint32Array(bytes.buffer, bytes.byteOffset);
    checkEach(
      particles.map(({ id }) => words[(id * stride) / 4 + 3]),
      (id) => id,
    );
    return { ms };
  });
