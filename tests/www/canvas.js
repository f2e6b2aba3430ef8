// For the views that draw on a canvas.

/** `at` gives the red, green and blue of a pixel. */
export async function decodePng(page, png) {
  const { width, height, texels } = await page.evaluate(async (base64) => {
    const bitmap = await createImageBitmap(new Blob([Uint8Array.from(atob(base64), (char) => char.charCodeAt(0))]));
    const { width, height } = bitmap;
    const context = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
    context.drawImage(bitmap, 0, 0);
    const { data } = context.getImageData(0, 0, width, height);
    return { width, height, texels: new TextDecoder("utf-16").decode(Uint16Array.from(data)) };
  }, png.toString("base64"));
  const at = (x, y) => [0, 1, 2].map((c) => texels.charCodeAt((Math.floor(y) * width + Math.floor(x)) * 4 + c));
  return { width, height, at };
}

/** Repeats a check of something that a later frame will bring, and fails as its last try did. */
export async function eventually(page, check) {
  for (const deadline = Date.now() + 60_000; ; await page.waitForTimeout(100)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

/** For `before`: notes the canvas's device in `window.canvasDevice`. */
export const exposeDevice = (context) =>
  context.addInitScript(() => {
    // A new page begins as about:blank, which is no secure context and so lacks this.
    if (!window.GPUCanvasContext) return;
    const { configure } = GPUCanvasContext.prototype;
    GPUCanvasContext.prototype.configure = function (options) {
      window.canvasDevice = options.device;
      configure.call(this, options);
    };
  });
