// Steps that make, change and read textures.
import { viewOf } from "./buffers.js";
import { overwrite } from "./model.js";

/** `binding` ends the name of the WGSL type that the texture binds to. `Channel` is set where kernels can read it. */
function shape(size, format, texelBytes, binding, Channel) {
  const options = { size, format, dimension: binding === "3d" ? "3d" : "2d" };
  return { options, texelBytes, byteLength: size.reduce((a, b) => a * b, texelBytes), binding, Channel };
}

/** Few, so that textures are recycled. Some have rows of 256 bytes, and some end inside a word. */
export const SHAPES = [
  shape([5, 3], "r32uint", 4, "2d", Uint32Array),
  shape([64, 3], "r32uint", 4, "2d", Uint32Array),
  shape([3, 2, 4], "r32uint", 4, "2d_array", Uint32Array),
  shape([3, 2, 4], "r32uint", 4, "3d", Uint32Array),
  shape([7, 3], "r8uint", 1, "2d", Uint8Array),
  shape([9, 3, 3], "rg8uint", 2, "2d_array", Uint8Array),
  shape([33, 2, 2], "rgba16uint", 8, "3d", Uint16Array),
  shape([16, 2], "rgba32uint", 16, "2d", Uint32Array),
  shape([65, 1], "rgba8unorm", 4, "2d"),
];

export function newTexture(program, shape) {
  return program.ownNew(program.gpu.texture(shape.options), new Uint8Array(shape.byteLength), shape);
}

/** It is made if there is none that `fits`. */
export function someTexture(program, fits = () => true) {
  const found = program.pick(program.textures.filter(({ shape }) => fits(shape)));
  return found ?? newTexture(program, program.pick(SHAPES.filter(fits)));
}

/** Of exactly `size` bytes, which may be written. It is part of a new buffer if no other has room. */
function viewOfSize(program, size) {
  const fits = ({ bytes }) => (size % 4 > 0 ? bytes.length % 4 === size % 4 : true) && bytes.length >= size;
  const owner =
    program.pick(program.buffers.filter(fits)) ?? program.ownNew(program.gpu.zeros("u8", size), new Uint8Array(size));
  const room = owner.bytes.length - size;
  return viewOf(owner, size % 4 > 0 ? room : 4 * program.pick([0, program.below(room / 4)]), size, "u8");
}

function writeTexture(program) {
  const texture = someTexture(program);
  const bytes = program.someBytes(texture.bytes.length);
  texture.handle.write(bytes);
  program.apply(() => overwrite(texture, { bytes }));
}

function cloneTexture(program) {
  const texture = someTexture(program);
  program.own(texture.handle.clone(), texture);
}

function copy(program, from, to) {
  to.handle.copyFrom(from.handle);
  program.apply(() => overwrite(to, from));
}

function copyTexture(program) {
  const from = someTexture(program);
  const to = program.chance(0.4) ? newTexture(program, from.shape) : someTexture(program, (it) => it === from.shape);
  copy(program, from, to);
}

function copyToTexture(program) {
  const texture = someTexture(program);
  copy(program, viewOfSize(program, texture.bytes.length), texture);
}

function copyFromTexture(program) {
  const texture = someTexture(program);
  copy(program, texture, viewOfSize(program, texture.bytes.length));
}

export const textureSteps = {
  createTexture: { weight: 4, take: (program) => newTexture(program, program.pick(SHAPES)) },
  cloneTexture: { weight: 1, take: cloneTexture },
  writeTexture: { weight: 4, take: writeTexture },
  copyTexture: { weight: 3, take: copyTexture },
  copyToTexture: { weight: 3, take: copyToTexture },
  copyFromTexture: { weight: 3, take: copyFromTexture },
  readTexture: { weight: 3, take: (program) => program.read(someTexture(program)), isRefusedInBody: true },
};
