import type { DeviceTexture } from "sluice-gpu";
import { saveBlob } from "../ui/dom.ts";
import { imageOf } from "../ui/screen.ts";

/** Downloads the texture as it is at this call. */
export async function savePng(texture: DeviceTexture, name: string): Promise<void> {
  const image = await imageOf(texture);
  const canvas = new OffscreenCanvas(image.width, image.height);
  canvas.getContext("2d", { willReadFrequently: true })?.putImageData(image, 0, 0);
  saveBlob(name, await canvas.convertToBlob());
}
