// Steps that wrap the app's own objects, and that use those objects as the app would. They need a device.
import { assertSameBytes } from "../index.js";
import { BYTES, someDtype } from "./buffers.js";
import { Memory } from "./model.js";
import { SHAPES } from "./textures.js";

/** Few, so that each is wrapped again, both beside its other handles and after the last of them. */
const USUAL_OBJECTS = 4;

function newBuffer(program) {
  const { STORAGE, COPY_SRC, COPY_DST } = GPUBufferUsage;
  const size = program.pick(BYTES.filter((bytes) => bytes > 0));
  const object = program.gpu.device.createBuffer({ size, usage: STORAGE | COPY_SRC | COPY_DST });
  return { object, ...new Memory(size).whole };
}

function newTexture(program) {
  const { TEXTURE_BINDING, STORAGE_BINDING, COPY_SRC, COPY_DST } = GPUTextureUsage;
  const shape = program.pick(SHAPES);
  const usage = TEXTURE_BINDING | COPY_SRC | COPY_DST | (shape.options.format === "r32uint" ? STORAGE_BINDING : 0);
  const object = program.gpu.device.createTexture({ ...shape.options, usage });
  return { object, shape, ...new Memory(shape.byteLength).whole };
}

/** A failure is forgotten with the last handle on an object, so the contents of a spoilt one may be anything. */
const soundObjects = (program) => program.appObjects.filter(({ memory }) => !memory.isSpoilt);

function wrap(program) {
  if (soundObjects(program).length < USUAL_OBJECTS) {
    program.appObjects.push((program.appObjects.length % 2 ? newTexture : newBuffer)(program));
  }
  const chosen = program.pick(soundObjects(program));
  program.own(program.gpu.wrap(chosen.object, chosen.shape ? undefined : someDtype(program)), chosen);
}

/** It stands for all of the allocation, also where the handle is for a part. */
function someExposed(program) {
  const { handle, memory, shape } = program.pick(program.owners);
  return { object: shape ? handle.expose() : handle.expose().buffer, shape, ...memory.whole };
}

function wrapExposed(program) {
  const exposed = someExposed(program);
  program.own(program.gpu.wrap(exposed.object, exposed.shape ? undefined : "u8"), exposed);
}

/** An object that the app may now use. `expose` submits by itself. */
function objectToTouch(program) {
  if (program.chance(0.3)) return someExposed(program);
  program.gpu.flush();
  return program.pick(program.appObjects);
}

function appWrites(program) {
  const { object, shape, bytes } = objectToTouch(program) ?? {};
  if (!object) return false;
  const { queue } = program.gpu.device;
  const data = program.someBytes(shape ? bytes.length : bytes.length & ~3);
  if (shape) {
    const layout = { bytesPerRow: object.width * shape.texelBytes, rowsPerImage: object.height };
    queue.writeTexture({ texture: object }, data, layout, shape.options.size);
  } else {
    queue.writeBuffer(object, 0, data);
  }
  bytes.set(data);
}

/** Copies rows of `rowBytes` out of the object, through a buffer of the app's own. */
async function readRows(device, object, rowBytes, rowCount) {
  const bytesPerRow = 256 * Math.ceil(rowBytes / 256);
  const { MAP_READ, COPY_DST } = GPUBufferUsage;
  const buffer = device.createBuffer({ size: bytesPerRow * rowCount, usage: MAP_READ | COPY_DST });
  const encoder = device.createCommandEncoder();
  if (object instanceof GPUBuffer) {
    encoder.copyBufferToBuffer(object, 0, buffer, 0, 4 * Math.ceil(rowBytes / 4));
  } else {
    const size = [object.width, object.height, object.depthOrArrayLayers];
    encoder.copyTextureToBuffer({ texture: object }, { buffer, bytesPerRow, rowsPerImage: object.height }, size);
  }
  device.queue.submit([encoder.finish()]);
  await buffer.mapAsync(GPUMapMode.READ);
  const bytes = new Uint8Array(buffer.getMappedRange()).filter((_, place) => place % bytesPerRow < rowBytes);
  buffer.destroy();
  return bytes;
}

function appReads(program) {
  const { object, shape, memory, bytes } = objectToTouch(program) ?? {};
  if (!object || memory.isSpoilt || bytes.length === 0) return false;
  const [expected, rowBytes] = [bytes.slice(), shape ? object.width * shape.texelBytes : bytes.length];
  const read = readRows(program.gpu.device, object, rowBytes, bytes.length / rowBytes);
  program.check(read.then((actual) => assertSameBytes(actual, expected, "the app's own read")));
}

export const wrapSteps = {
  wrap: { weight: 5, take: wrap },
  wrapExposed: { weight: 1, take: wrapExposed, isRefusedInBody: true },
  appWrites: { weight: 2, take: appWrites, isRefusedInBody: true },
  appReads: { weight: 2, take: appReads, isRefusedInBody: true },
};
