// Steps that launch kernels on buffers and textures, with each kind of grid.
import { assertThrows } from "../index.js";
import { MIX, shift } from "../kernels.js";
import { someView } from "./buffers.js";
import { GATHER, PROGRAM_STAND_INS, SCATTER } from "./kernels.js";
import { elementsOf, overlap, passOnSpoilage } from "./model.js";
import { newTexture, someTexture } from "./textures.js";

/** More threads than one dispatch has under the profile that the suite sets. */
const MANY_THREADS = 6000;

/** As a stand-in gets a texture. */
function texelsOf(texture) {
  const [width, height, depth = 1] = texture.shape.options.size;
  return Object.assign(elementsOf(texture, texture.shape.Channel), { width, height, depth });
}

const ownWords = (program, words) =>
  program.ownNew(program.gpu.from(words, "u32"), new Uint8Array(Uint32Array.from(words).buffer));

/** `threads` gives the model's number of threads when the launch runs, and `source` is the part that holds it. */
function mix(program, dst, { grid, threads, source }) {
  const [src, k] = [someView(program, "u32"), program.below(1000)];
  const call = () => program.gpu.kernel(MIX).launch({ k, src: src.handle, dst: dst.handle }, grid);
  if (src.bytes.length === 0 && dst.bytes.length > 0) return assertThrows(call, "invalid-argument", /at least/);
  if (overlap(src, dst)) return assertThrows(call, "aliasing");
  call();
  if (dst.bytes.length === 0) return;
  program.apply(() => {
    passOnSpoilage(source ? [src, source] : [src], dst);
    PROGRAM_STAND_INS.mix_words({ k, src: elementsOf(src), dst: elementsOf(dst) }, [Math.ceil(threads() / 64)]);
  });
}

function launch(program) {
  const dst = someView(program, "u32");
  const { length } = dst.handle;
  mix(program, dst, { grid: { threads: length }, threads: () => length });
}

function launchIndirect(program) {
  const dst = someView(program, "u32");
  const { length } = dst.handle;
  if (length === 0) return false;
  const counts = program.gpu.from([Math.ceil(length / 64), 1, 1], "u32");
  try {
    mix(program, dst, { grid: { indirectWorkgroups: counts }, threads: () => length });
  } finally {
    counts.dispose();
  }
}

/** The count is any word, even one that the launch writes. Most words are above the maximum, so some are made small. */
function launchCounted(program) {
  const dst = someView(program, "u32");
  const { length } = dst.handle;
  const source = program.chance(0.5) ? someView(program, "u32") : ownWords(program, [program.below(length)]);
  if (length === 0 || source.bytes.length === 0) return false;
  const maxThreads = program.pick([length, 1 + program.below(length), MANY_THREADS]);
  const threads = () => Math.min(elementsOf(source)[0], maxThreads);
  mix(program, dst, { grid: { threads: source.handle, maxThreads }, threads, source });
}

function gather(program) {
  const [texture, dst] = [someTexture(program, (shape) => shape.Channel), someView(program, "u32")];
  if (dst.bytes.length === 0) return false;
  const kernel = program.gpu.kernel(GATHER[texture.shape.binding]);
  kernel.launch({ t: texture.handle, dst: dst.handle }, { threads: dst.handle.length });
  program.apply(() => {
    passOnSpoilage([texture], dst);
    PROGRAM_STAND_INS.gather({ t: texelsOf(texture), dst: elementsOf(dst) });
  });
}

const isWritable = (shape) => shape.options.format === "r32uint";

function scatter(program) {
  const texture = someTexture(program, isWritable);
  const src = someView(program, "u32", program.pick([16, Infinity]));
  if (src.bytes.length === 0) return false;
  const kernel = program.gpu.kernel(SCATTER[texture.shape.binding]);
  kernel.launch({ src: src.handle, t: texture.handle }, { threads: src.handle.length });
  program.apply(() => {
    passOnSpoilage([src], texture);
    PROGRAM_STAND_INS.scatter({ src: elementsOf(src), t: texelsOf(texture) });
  });
}

function shiftTexture(program) {
  const [src, k] = [someTexture(program, (shape) => isWritable(shape) && shape.binding === "2d"), program.below(1000)];
  const dst = program.chance(0.4) ? newTexture(program, src.shape) : someTexture(program, (it) => it === src.shape);
  const call = () => shift(program.gpu, src.handle, dst.handle, k);
  if (overlap(src, dst)) return assertThrows(call, "aliasing");
  call();
  program.apply(() => {
    passOnSpoilage([src], dst);
    PROGRAM_STAND_INS.shift({ k, src: texelsOf(src), dst: texelsOf(dst) });
  });
}

export const launchSteps = {
  launch: { weight: 9, take: launch },
  launchIndirect: { weight: 2, take: launchIndirect },
  launchCounted: { weight: 4, take: launchCounted },
  gather: { weight: 3, take: gather },
  scatter: { weight: 3, take: scatter },
  shiftTexture: { weight: 3, take: shiftTexture },
};
