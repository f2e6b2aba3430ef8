import type { DeviceTexture, Runtime } from "sluice-gpu";
import { onAbort } from "./dom.ts";

export type Size = readonly [width: number, height: number];

/**
 * Calls `paint` at once with an rgba8unorm storage texture, and shows what it stores there. `paint` may end by beginning
 * a read, whose result is passed on. The handles that it makes are disposed when it returns.
 */
export type Screen = <T>(size: Size, paint: (screen: DeviceTexture) => Promise<T>) => Promise<T>;

const format = "rgba8unorm";

export function createScreen(gpu: Runtime, canvas: HTMLCanvasElement, signal: AbortSignal): Screen {
  return gpu.device ? directScreen(gpu, gpu.device, canvas, signal) : copiedScreen(gpu, canvas);
}

/** Kernels store straight into the canvas's own texture. */
function directScreen(gpu: Runtime, device: GPUDevice, canvas: HTMLCanvasElement, signal: AbortSignal): Screen {
  const context = canvas.getContext("webgpu");
  if (!context) throw new Error("the canvas has no WebGPU context");
  context.configure({ device, format, usage: GPUTextureUsage.STORAGE_BINDING });
  onAbort(signal, () => context.unconfigure());
  return (size, paint) => {
    resize(canvas, size);
    return inScope(gpu, () => paint(gpu.wrap(context.getCurrentTexture())));
  };
}

/** The CPU backend cannot wrap a canvas, so its texels are read and put there. */
function copiedScreen(gpu: Runtime, canvas: HTMLCanvasElement): Screen {
  const context = canvas.getContext("2d", { willReadFrequently: true });
  if (!context) throw new Error("the canvas has no 2D context");
  return async (size, paint) => {
    const screen = gpu.texture({ size, format });
    try {
      const [result, image] = await Promise.all([inScope(gpu, () => paint(screen)), imageOf(screen)]);
      resize(canvas, size);
      context.putImageData(image, 0, 0);
      return result;
    } finally {
      screen.dispose();
    }
  };
}

/** A scope refuses a body that returns a promise, so the promise leaves it inside an object. */
const inScope = <T>(gpu: Runtime, body: () => Promise<T>): Promise<T> => gpu.scope(() => ({ read: body() })).read;

/** The texels of an rgba8unorm texture, as of this call. */
export async function imageOf(texture: DeviceTexture): Promise<ImageData> {
  const { width, height } = texture;
  return new ImageData(new Uint8ClampedArray(await texture.read()), width, height);
}

/** Setting a canvas's size clears it, even to the size that it has. */
function resize(canvas: HTMLCanvasElement, [width, height]: Size): void {
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
}
