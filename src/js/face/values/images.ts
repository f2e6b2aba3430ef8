// The images that a texture can be written from.

import { SluiceError, className, messageOf, mismatch } from "../errors.js";
import { bytesOf } from "./arrays.js";

/** By class name, the fields that hold the size at which WebGPU copies an image. */
const SIZE_FIELDS = new Map([
  ["ImageBitmap", ["width", "height"]],
  ["ImageData", ["width", "height"]],
  ["HTMLCanvasElement", ["width", "height"]],
  ["OffscreenCanvas", ["width", "height"]],
  ["VideoFrame", ["displayWidth", "displayHeight"]],
  ["HTMLImageElement", ["naturalWidth", "naturalHeight"]],
  ["HTMLVideoElement", ["videoWidth", "videoHeight"]],
]);

export function sizeOfImage(image: unknown): number[] {
  const name = className(image);
  const size = SIZE_FIELDS.get(name)?.map((field) => Number(Reflect.get(image as object, field)));
  if (!size) throw mismatch("source", "a typed array, an ImageBitmap, an ImageData, a canvas or a VideoFrame", image);
  if (size.every((side) => side > 0)) return size;
  throw new SluiceError("invalid-argument", `source: the ${name} is closed, or has no pixels yet`);
}

/** Firefox 153 cannot copy these to a texture. */
export function browserCannotCopy(image: unknown): boolean {
  const isFirefox = globalThis.navigator?.userAgent?.includes("Firefox") ?? false;
  return isFirefox && ["ImageData", "VideoFrame", "HTMLVideoElement"].includes(className(image));
}

/** The image as 8-bit sRGB with alpha, for where the device does not take it. */
export function pixelsOf(image: unknown, width: number, height: number): Uint8Array {
  const raw = className(image) === "ImageData" ? (image as ImageData) : undefined;
  // A canvas would round the colours of pixels that are not opaque.
  if (raw?.data.BYTES_PER_ELEMENT === 1 && (raw.colorSpace ?? "srgb") === "srgb") return bytesOf("source", raw.data);
  try {
    const context = new OffscreenCanvas(width, height).getContext("2d") as OffscreenCanvasRenderingContext2D;
    if (raw) context.putImageData(raw, 0, 0);
    else context.drawImage(image as CanvasImageSource, 0, 0);
    return bytesOf("source", context.getImageData(0, 0, width, height).data);
  } catch (error) {
    throw new SluiceError("invalid-argument", `source: the image cannot be read: ${messageOf(error)}`);
  }
}
