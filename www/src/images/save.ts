import type { DeviceTexture } from "sluice-gpu";
import { element } from "../ui/dom.ts";
import { imageOf } from "../ui/screen.ts";

/** Downloads the texture as it is at this call. */
export async function savePng(texture: DeviceTexture, name: string): Promise<void> {
  const image = await imageOf(texture);
  const canvas = new OffscreenCanvas(image.width, image.height);
  canvas.getContext("2d", { willReadFrequently: true })?.putImageData(image, 0, 0);
  const href = URL.createObjectURL(await canvas.convertToBlob());
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10_000);
}
