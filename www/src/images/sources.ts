import type { DeviceTexture, Runtime } from "sluice-gpu";
import { element, onAbort } from "../ui/dom.ts";
import { type Executor, executorOf } from "../ui/executor.ts";
import { count } from "../ui/format.ts";
import type { Size } from "../ui/screen.ts";
import type { Described } from "../ui/sources.ts";
import sceneWgsl from "./scene.wgsl";

export interface ImageSource extends Described {
  /** Whether `fill` must be called for each frame, and not only for a new texture. */
  moves: boolean;
  /** A camera's changes when a phone is turned. */
  size(): Size;
  /** `seconds` is the time since the frame before, and is 0 while paused. */
  fill(texture: DeviceTexture, seconds: number): void;
}

/** The scene's size. A camera's frames get as many pixels. */
const MOVING_SIZE: Record<Executor, Size> = { gpu: [1280, 720], software: [512, 288], cpu: [224, 126] };
/** A picture is processed only when a control changes, so it can afford more. */
const STILL_PIXELS: Record<Executor, number> = { gpu: 1920 * 1080, software: 800 * 450, cpu: 320 * 180 };

const inWords = ([width, height]: Size): string => `${count(width)} × ${count(height)}`;

export function sceneSource(gpu: Runtime): ImageSource {
  const size = MOVING_SIZE[executorOf(gpu.properties)];
  let time = 0;
  return {
    description: `A kernel paints this scene, at ${inWords(size)}. You can also drop a picture here.`,
    moves: true,
    size: () => size,
    fill(scene, seconds) {
      time += seconds;
      gpu.kernel(sceneWgsl).launch({ time, scene }, { threads: size });
    },
  };
}

export async function pictureSource(gpu: Runtime, file: File): Promise<ImageSource> {
  const bitmap = await createImageBitmap(file).catch(() => {
    throw new Error(whyUndecodable(file));
  });
  const full: Size = [bitmap.width, bitmap.height];
  const size = fit(gpu, full, STILL_PIXELS[executorOf(gpu.properties)]);
  const context = contextOf(size);
  // The passes know nothing of transparency, so such a picture lies on white, as it would on paper.
  context.fillStyle = "white";
  context.fillRect(0, 0, ...size);
  context.imageSmoothingQuality = "high";
  context.drawImage(bitmap, 0, 0, ...size);
  bitmap.close();
  const pixels = context.getImageData(0, 0, ...size).data;
  const fitted = inWords(size) === inWords(full) ? "" : `, fitted to ${inWords(size)} for this device`;
  return {
    description: `${file.name}: ${inWords(full)}${fitted}. It stays in this browser.`,
    moves: false,
    size: () => size,
    fill: (texture) => texture.write(pixels),
  };
}

function whyUndecodable({ name, type }: File): string {
  if (type === "image/svg+xml") return `${name} is a vector drawing. This view needs pixels, as in a PNG or a JPEG.`;
  if (type.startsWith("image/")) {
    return `${name} could not be decoded. It is damaged, too large, or in a format that this browser lacks.`;
  }
  return `${name} is not a picture${type ? `: its type is ${type}` : ""}. Try a PNG, JPEG or WebP file.`;
}

export async function cameraSource(gpu: Runtime, stream: MediaStream, signal: AbortSignal): Promise<ImageSource> {
  const video = element("video", { srcObject: stream, muted: true, playsInline: true });
  onAbort(signal, () => (video.srcObject = null));
  await video.play();
  const [width, height] = MOVING_SIZE[executorOf(gpu.properties)];
  const size = (): Size => fit(gpu, [video.videoWidth, video.videoHeight], width * height);
  // People expect a camera that faces them to act as a mirror.
  const isMirrored = stream.getVideoTracks()[0].getSettings().facingMode !== "environment";
  let context: OffscreenCanvasRenderingContext2D | undefined;
  return {
    description: "The camera is on until you choose another source or leave. Its frames stay in this browser.",
    moves: true,
    size,
    fill(texture, seconds) {
      const { width, height } = texture;
      // While paused, the canvas keeps the last frame, so that the controls work on the picture that was stopped.
      let needsFrame = seconds > 0;
      if (context?.canvas.width !== width || context.canvas.height !== height) {
        [context, needsFrame] = [contextOf([width, height]), true];
        if (isMirrored) context.setTransform(-1, 0, 0, 1, width, 0);
      }
      if (needsFrame) context.drawImage(video, 0, 0, width, height);
      texture.write(context.canvas);
    },
  };
}

/** Shrinks a size, in proportion, to a number of pixels and to the device's longest texture. */
function fit(gpu: Runtime, [width, height]: Size, pixels: number): Size {
  const longest = gpu.properties.maxTextureDimension2D;
  const scale = Math.min(1, Math.sqrt(pixels / (width * height)), longest / Math.max(width, height));
  return [Math.max(Math.round(width * scale), 1), Math.max(Math.round(height * scale), 1)];
}

function contextOf(size: Size): OffscreenCanvasRenderingContext2D {
  const context = new OffscreenCanvas(...size).getContext("2d");
  if (!context) throw new Error("The browser has no 2D canvas to fit the picture with.");
  return context;
}
